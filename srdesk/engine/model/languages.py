"""Languages by their English names, whichever code a database uses."""

import re

_LANGUAGE_CODES = {
    "Arabic": "ar ara", "Bulgarian": "bg bul", "Chinese": "zh chi zho", "Croatian": "hr hrv",
    "Czech": "cs cze ces", "Danish": "da dan", "Dutch": "nl dut nld", "English": "en eng",
    "Finnish": "fi fin", "French": "fr fre fra", "German": "de ger deu", "Greek": "el gre ell",
    "Hebrew": "he heb", "Hungarian": "hu hun", "Icelandic": "is ice isl", "Indonesian": "id ind",
    "Italian": "it ita", "Japanese": "ja jpn", "Korean": "ko kor", "Lithuanian": "lt lit",
    "Norwegian": "no nor", "Persian": "fa per fas", "Polish": "pl pol", "Portuguese": "pt por",
    "Romanian": "ro rum ron", "Russian": "ru rus", "Serbian": "sr srp", "Slovak": "sk slo slk",
    "Slovenian": "sl slv", "Spanish": "es spa", "Swedish": "sv swe", "Thai": "th tha",
    "Turkish": "tr tur", "Ukrainian": "uk ukr", "": "und",
}  # fmt: skip
_LANGUAGES = {code: name for name, codes in _LANGUAGE_CODES.items() for code in codes.split()}
_REGION = re.compile(r"(?<=^[a-z]{2})[-_][a-z]{2}$")


def language_name(text: str) -> str:
    return _LANGUAGES.get(_REGION.sub("", text.lower()), text)
