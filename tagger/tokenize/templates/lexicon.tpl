
# starts, ends, crosses: the longest listed words that do so before the atom
# pair: how common the word is that the atom makes with the next
column("pair")[-2..1]
column("starts")[-1..1]
column("ends")[-1..1]
column("crosses")[-1..1]
column("starts")[0] & column("ends")[0] & column("crosses")[0]
column("pair")[-2] & column("pair")[-1] & column("pair")[0]
word[0] & column("crosses")[0] & column("starts")[0]
word[-1] & column("crosses")[0] & column("ends")[0]
