"""Text whose file names its character set."""

import codecs

from ruledsl.formats.decoding import NotTextError, decode

# Programs write these labels whatever the bytes are, and `decode` tells them apart.
_DEFAULTS = ("ascii", "utf-8", "utf-16", "utf-32", "iso8859-1", "cp1252")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# As in browsers, these labels stand for the larger sets that Windows made of them.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "iso8859-9": "cp1254"}


def decode_declared(data: bytes, label: str | None) -> str:
    try:
        name = codecs.lookup(label or "ascii").name
        if name in _DEFAULTS or data.startswith(_MARKS):
            return decode(data)
        return data.decode(_MEANT.get(name, name))
    except LookupError:
        return decode(data)
    except UnicodeError:
        raise NotTextError(f"it is not text in {label}, the character set that it declares") from None
