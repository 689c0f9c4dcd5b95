#!/usr/bin/env bash
# Usage, in this folder: bash make.sh RELEASE BINARY SOURCE [ANSWERER]
# Makes the files of release 1, 2 or 3 with its binary and its source. Release 1 needs the source of release 2,
# and its binary to record the answers.
set -eu
release=$1 chaintag=$2 source=$3 answerer=${4:-$2} here=$PWD
examples=$source/docs/examples out=$here/v$release
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

head -n 600 "$examples/train.conll" >ner.conll
awk '{ print } !NF && ++n % 6 == 0 { print "-DOCSTART-\tO\n" }' ner.conll >documents.conll
printf 'Quenby\nNew Dravia\nDravia\nLisbon\n' >places.txt
printf 'Petra\nFelix\nZoë\nOsk Pell\n' >people.txt
# Lemmas and features by a crude rule.
awk -F '\t' -v OFS='\t' 'NF == 10 && $1 !~ /-/ {
	$3 = tolower($2)
	if ($5 ~ /NNS|VBZ/) sub(/s$/, "", $3)
	if ($5 ~ /^NN/) $6 = $5 == "NNS" ? "Number=Plur" : "Number=Sing"
	if ($5 ~ /^VB[DPZ]/) $6 = ($5 == "VBD" ? "Tense=Past" : "Tense=Pres") "|VerbForm=Fin"
} { print }' "$examples/treebank.conllu" >inflected.conllu

printf '%s\n' 'bias' 'lower(word)[-1..1]' 'suffix(word, 2)' 'shape(word)[-1] & shape(word)[0]' >plain.template
with() { name=$1 && shift && printf '%s\n' "$@" | cat plain.template - >"$name.template"; }
with functions 'set scheme = bioes' 'set dense_count = 20' 'pair: title(word)' 'casing(word)' 'script(word)' \
	'length(unaccent(straight(zero(word))), 5)' 'longshape(word)' 'prefix(capitalize(word), 2)' 'match(word, "[aeiou]+")' \
	'test(word, "^.o")' 'upper(word)' 'alpha(word)' 'digit(word)' 'punct(word)' 'hasdigit(word)' 'hashyphen(word)'
with words 'class(word, 4)[-1..1]' 'class(lower(word), 8) & shape(word)' 'vector(word)'
with gazetteers 'listed(word)[-1..1]' 'listed(lower(word), "places")'
with documents 'set scheme = bioes' 'set agreement = 3' 'elsewhere(word)' 'lower(leader(word))' 'lower(follower(word))'
with repeats 'set scheme = bioes' 'set repeats = 2' 'set candidates = 5' 'set min_weight = 0.05' 'elsewhere(word)'
with candidates 'set candidates = 3' 'word'
printf '%s\n' 'U0:%x[0,0]' 'U1:%x[-1,0]/%x[0,0]' 'B' >crfpp.template

"$chaintag" words train -o "$out.words" --dimensions 4 --classes 4,8 "$examples/journeys.txt"
"$answerer" words export -m "$out.words" >"$out.vec"
for kind in plain functions crfpp; do
	"$chaintag" train -o "$out-$kind.model" -t $kind.template ner.conll
done
"$chaintag" train -o "$out-words.model" -t words.template --words "$out.words" ner.conll
"$chaintag" train -o "$out-gazetteers.model" -t gazetteers.template --gazetteer places.txt --gazetteer people.txt ner.conll
"$chaintag" train -o "$out-joint.model" -t plain.template --label upos,xpos --no-tokenizer "$examples/treebank.conllu"
"$chaintag" train -o "$out-tokenizer.model" -t plain.template --label upos "$examples/treebank.conllu"
if [ "$release" -ge 2 ]; then
	"$chaintag" train -o "$out-documents.model" -t documents.template documents.conll
	"$chaintag" train -o "$out-adapted.model" --adapt "$out-gazetteers.model" "$examples/tickets.jsonl"
	(cd "$source" && go run "$here/patterns.go" "$out-plain.model" "$out-patterns.model")
	head -n 1 "$here/text.txt" | "$chaintag" tag -m english --layers all --to documents >"$out.json"
fi
if [ "$release" = 2 ]; then
	"$chaintag" train -o "$out-lemmas.model" -t plain.template --label upos,feats,lemma --no-tokenizer inflected.conllu
fi
if [ "$release" -ge 3 ]; then
	"$chaintag" train -o "$out-repeats.model" -t repeats.template documents.conll
	"$chaintag" train -o "$out-candidates.model" -t candidates.template --label upos,xpos --no-tokenizer "$examples/treebank.conllu"
	(cd "$source" && go run "$here/lemmas.go" "$work/inflected.conllu" "$out-lemmas.model")
	for kind in txt csv jsonl eml; do
		"$chaintag" tag --to redacted --replace number --map "$out-$kind.map" "$here/ticket.$kind" >"$out-redacted.$kind"
	done
fi

cd "$here"
for model in "$out"-*.model; do
	case ${model##*/} in
	*joint* | *candidates*) layers='upos xpos' ;;
	*tokenizer*) layers=upos ;;
	*lemmas*) layers='upos feats lemma' ;;
	*patterns*) layers='ner extra' ;;
	*) layers=ner ;;
	esac
	{
		"$answerer" tag -m "$model" --layers all --to documents --omit text,sentences,input text.txt
		for layer in $layers; do
			"$answerer" tag -m "$model" --layers "$layer" -v1 text.txt | sed '/^#/d'
		done
	} >"${model%model}answers"
done
