"""Parts of speech, lemmas, named entities and redaction.

>>> import chaintag
>>> tagger = chaintag.load()
>>> [(e.text, e.type) for e in tagger.tag("Susan Miller flew to Chicago.").entities]
[('Susan Miller', 'PER'), ('Chicago', 'LOC')]
"""

from ._document import Document, Entity, Sentence, Token
from ._errors import BadText, Error
from ._tagger import Tagger, load

__all__ = ["BadText", "Document", "Entity", "Error", "Sentence", "Tagger", "Token", "load"]
