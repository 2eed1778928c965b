"""Which release this is, and whether its engine was compiled when it was installed."""

from ruledsl.text import tokenizer

__version__ = "0.4.0"

IS_COMPILED = not str(tokenizer.__file__).endswith(".py")
