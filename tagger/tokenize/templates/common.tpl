# What the tokenizer's CRF sees of each atom. No template may look further
# than two atoms away: only that much is kept around a doubtful one.
#
# form:  the gap before the atom, and its kind
# rule:  the label that the rules give it
# place: where it stands in its sentence, as the rules see it

bias
lower(straight(word))[-2..2]
suffix(lower(word), 1..2)[-1..0]
length(word, 6)[-1..0]
shape(word)[-1..1]
column("form")[-2..2]
column("rule")[-1..1]
column("place")[0]

column("rule")[0] & column("form")[-1] & column("form")[0] & column("form")[1]
column("form")[-2] & column("form")[-1] & column("form")[0]
column("place")[0] & column("form")[-1] & column("form")[0]
lower(straight(word))[0] & column("form")[0] & column("form")[-1]
lower(straight(word))[-1] & column("form")[0] & column("form")[1]
lower(straight(word))[-2] & column("form")[-1] & column("form")[0]
lower(straight(word))[-1] & lower(straight(word))[0]
lower(straight(word))[0] & lower(straight(word))[1]
