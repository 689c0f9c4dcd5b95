// Package tokenize cuts raw text into sentences and words.
//
// [Split] needs no training and suits most languages that are written with
// spaces. [Train] learns a treebank's own conventions, for any script. [Pieces]
// cuts a stream into parts that can be split on their own.
//
// No byte is lost or rewritten: all that lies between words is white space or
// a byte-order mark, even where the text is not valid UTF-8. Time and memory
// grow linearly with the text.
package tokenize

// # From text to sentences
//
// Tokenizing is treated as sequence labelling. The text is cut into segments,
// which are never cut further, and each gets a role: it continues a token,
// starts a token, or starts a sentence. In "Dr. Ng can't. Go":
//
//	segment  Dr        .          Ng     can    '          t          .      Go
//	role     sentence  continues  token  token  continues  continues  token  sentence
//
// A token is what is written as a unit. It is one word, unless its last segment
// is marked as ending a contraction: "can't" is the words "ca" and "n't".
//
// Tokenizer.SplitInto takes each paragraph through these steps. Steps 4 and 5
// need a trained model.
//
//  1. Scan it into segments (scan.go, with measure.go and web.go). segment.go
//     has the types, and chars.go the classes of characters.
//  2. Decide whether each line end only wraps prose or is a hard break, which no
//     sentence crosses (lines.go). The segments between hard breaks are a block.
//  3. Give each segment a role by rule (rules.go, sentence.go, abbreviation.go,
//     with the words in wordlist.go). A few rules fix the role, so that no model
//     can change it (fixed.go, citation.go).
//  4. Give the easy segments the treebank's usual role by table look-up, and
//     leave the rest as candidate boundaries (filter.go).
//  5. Label the candidates with a CRF (classifier.go). Its templates read the
//     columns of columns.go and, for scripts without spaces, of lexicon.go.
//  6. Join segments into tokens and sentences (tokenize.go), and expand
//     contractions into words (contraction.go, clitics.go).
//
// Train (train.go) writes a treebank out as raw text and runs steps 1 and 3 on
// it (examples.go). It then learns the filter (filter_train.go), the contractions
// (contraction_train.go) and the CRF. model.go holds the result; file.go stores it.
//
// Before all this, a long text is cut into pieces (cutter.go), which pieces.go
// does for a stream as it arrives.
