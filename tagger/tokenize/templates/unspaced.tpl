
# Where atoms are characters, these stand in for a dictionary.
word[-2] & word[-1]
word[1] & word[2]
word[-1] & word[1]
word[-2] & word[0]
word[-2] & word[-1] & word[0]
word[-1] & word[0] & word[1]
word[0] & word[1] & word[2]
word[-2] & word[-1] & word[0] & word[1]
