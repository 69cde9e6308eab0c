r"""The `\p{...}` names that every engine can honour.

They are listed here so that the answer does not depend on this interpreter's Unicode version.
"""

from .charsets import LAST_CODE_POINT, WIDE_SPACES, Property, Span, complement, spans
from .tree import CharClass


def _aliases(table: str) -> dict[str, str]:
    """Map every name of each `name/alias/...` entry to the first."""
    return {name: entry.split("/")[0] for entry in table.split() for name in entry.split("/")}


CATEGORIES = _aliases("""
    L/Letter LC/Cased_Letter Lu/Uppercase_Letter Ll/Lowercase_Letter Lt/Titlecase_Letter
    Lm/Modifier_Letter Lo/Other_Letter M/Mark/Combining_Mark Mn/Nonspacing_Mark Mc/Spacing_Mark
    Me/Enclosing_Mark N/Number Nd/Decimal_Number/digit Nl/Letter_Number No/Other_Number
    P/Punctuation/punct Pc/Connector_Punctuation Pd/Dash_Punctuation Ps/Open_Punctuation
    Pe/Close_Punctuation Pi/Initial_Punctuation Pf/Final_Punctuation Po/Other_Punctuation
    S/Symbol Sm/Math_Symbol Sc/Currency_Symbol Sk/Modifier_Symbol So/Other_Symbol Z/Separator
    Zs/Space_Separator Zl/Line_Separator Zp/Paragraph_Separator C/Other Cc/Control/cntrl
    Cf/Format Cs/Surrogate Co/Private_Use Cn/Unassigned
""")

# The scripts of Unicode 10, which is what JVM 11 knows.
SCRIPTS = _aliases("""
    Adlam/Adlm Ahom Anatolian_Hieroglyphs/Hluw Arabic/Arab Armenian/Armn Avestan/Avst
    Balinese/Bali Bamum/Bamu Bassa_Vah/Bass Batak/Batk Bengali/Beng Bhaiksuki/Bhks Bopomofo/Bopo
    Brahmi/Brah Braille/Brai Buginese/Bugi Buhid/Buhd Canadian_Aboriginal/Cans Carian/Cari
    Caucasian_Albanian/Aghb Chakma/Cakm Cham Cherokee/Cher Common/Zyyy Coptic/Copt/Qaac
    Cuneiform/Xsux Cypriot/Cprt Cyrillic/Cyrl Deseret/Dsrt Devanagari/Deva Duployan/Dupl
    Egyptian_Hieroglyphs/Egyp Elbasan/Elba Ethiopic/Ethi Georgian/Geor Glagolitic/Glag
    Gothic/Goth Grantha/Gran Greek/Grek Gujarati/Gujr Gurmukhi/Guru Han/Hani Hangul/Hang
    Hanunoo/Hano Hatran/Hatr Hebrew/Hebr Hiragana/Hira Imperial_Aramaic/Armi Inherited/Zinh/Qaai
    Inscriptional_Pahlavi/Phli Inscriptional_Parthian/Prti Javanese/Java Kaithi/Kthi
    Kannada/Knda Katakana/Kana Kayah_Li/Kali Kharoshthi/Khar Khmer/Khmr Khojki/Khoj
    Khudawadi/Sind Lao/Laoo Latin/Latn Lepcha/Lepc Limbu/Limb Linear_A/Lina Linear_B/Linb Lisu
    Lycian/Lyci Lydian/Lydi Mahajani/Mahj Malayalam/Mlym Mandaic/Mand Manichaean/Mani
    Marchen/Marc Masaram_Gondi/Gonm Meetei_Mayek/Mtei Mende_Kikakui/Mend Meroitic_Cursive/Merc
    Meroitic_Hieroglyphs/Mero Miao/Plrd Modi Mongolian/Mong Mro/Mroo Multani/Mult Myanmar/Mymr
    Nabataean/Nbat New_Tai_Lue/Talu Newa Nko/Nkoo Nushu/Nshu Ogham/Ogam Ol_Chiki/Olck
    Old_Hungarian/Hung Old_Italic/Ital Old_North_Arabian/Narb Old_Permic/Perm Old_Persian/Xpeo
    Old_South_Arabian/Sarb Old_Turkic/Orkh Oriya/Orya Osage/Osge Osmanya/Osma Pahawh_Hmong/Hmng
    Palmyrene/Palm Pau_Cin_Hau/Pauc Phags_Pa/Phag Phoenician/Phnx Psalter_Pahlavi/Phlp
    Rejang/Rjng Runic/Runr Samaritan/Samr Saurashtra/Saur Sharada/Shrd Shavian/Shaw Siddham/Sidd
    SignWriting/Sgnw Sinhala/Sinh Sora_Sompeng/Sora Soyombo/Soyo Sundanese/Sund
    Syloti_Nagri/Sylo Syriac/Syrc Tagalog/Tglg Tagbanwa/Tagb Tai_Le/Tale Tai_Tham/Lana
    Tai_Viet/Tavt Takri/Takr Tamil/Taml Tangut/Tang Telugu/Telu Thaana/Thaa Thai Tibetan/Tibt
    Tifinagh/Tfng Tirhuta/Tirh Ugaritic/Ugar Vai/Vaii Warang_Citi/Wara Yi/Yiii
    Zanabazar_Square/Zanb
""")

POSIX_CLASSES = {
    "Alnum": "[0-9A-Za-z]",
    "Alpha": "[A-Za-z]",
    "Blank": r"[\t ]",
    "Cntrl": r"[\x00-\x1f\x7f]",
    "Digit": "[0-9]",
    "Graph": "[!-~]",
    "Lower": "[a-z]",
    "Print": "[ -~]",
    "Punct": r"[!-/:-@\[-`{-~]",
    "Space": r"[\t-\r ]",
    "Upper": "[A-Z]",
    "XDigit": "[0-9A-Fa-f]",
}
"""As Java reads them."""

_FIXED_NAMES = _aliases("Any ASCII ASCII_Hex_Digit/AHex White_Space/space/WSpace")
_FIXED = {
    "Any": (Span(0, LAST_CODE_POINT),),
    "ASCII": (Span(0, 0x7F),),
    "ASCII_Hex_Digit": spans("09", "AF", "af"),
    "White_Space": spans("\t\r", " ", "\x85") + WIDE_SPACES,
}

# Go before 1.25 and regexp2 lack LC and Cn, and leave unassigned code points out of C.
_VISIBLE = tuple(Property(name) for name in "LMNPSZ")
_COMPOSED = {
    "LC": CharClass(tuple(Property(name) for name in ("Lu", "Ll", "Lt"))),
    "C": CharClass(_VISIBLE, negated=True),
    "Cn": CharClass(
        _VISIBLE + tuple(Property(name) for name in ("Cc", "Cf", "Co", "Cs")), negated=True
    ),
}


def property_class(text: str, negated: bool) -> CharClass | None:
    r"""The class for `\p{text}` (`\P` if negated), or None if it is unknown or not portable."""
    if text == "Assigned":
        return property_class("Cn", not negated)
    if text in _FIXED_NAMES:
        fixed = _FIXED[_FIXED_NAMES[text]]
        return CharClass(complement(fixed) if negated else fixed)
    key, equals, value = text.rpartition("=")
    if key in ("Script", "sc") and value in SCRIPTS:
        return CharClass((Property(SCRIPTS[value], negated, script=True),))
    if (not equals or key in ("General_Category", "gc")) and value in CATEGORIES:
        name = CATEGORIES[value]
        if composed := _COMPOSED.get(name):
            return CharClass(composed.members, composed.negated != negated)
        return CharClass((Property(name, negated),))
    return None
