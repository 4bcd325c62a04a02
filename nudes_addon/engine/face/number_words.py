"""Spells numbers out as English words, so that they can be pronounced."""

import re

NUMBER = (
    r"[$£€]?"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"  # The whole part may have commas between its thousands.
    r"(?:\.\d+)?"
    r"(?:(?:st|nd|rd|th|s)\b)?"  # An ordinal or a plural has an ending, as in 21st or 1960s.
)
_YEAR = re.compile(r"(1[1-9]|20)[1-9]\ds?")  # These are read in pairs, as in nineteen sixty.
_MAX_DIGITS = 12  # A longer number is read digit by digit.

_UNDER_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}


def number_words(text: str) -> list[str]:
    """Spells out a text that matches NUMBER. For example, "$21" is twenty, one and dollars."""
    whole, _, fraction = re.sub(r"[^\d.]", "", text).partition(".")
    has_leading_zero = whole[0] == "0" and len(whole) > 1
    if len(whole) > _MAX_DIGITS or has_leading_zero:
        words = _digit_words(whole)
    elif _YEAR.fullmatch(text):
        words = _cardinal(int(whole[:2])) + _cardinal(int(whole[2:]))
    else:
        words = _cardinal(int(whole))
    if fraction:
        words += ["point", *_digit_words(fraction)]
    if text[-1].isalpha():
        words[-1] = _inflected(words[-1], is_plural=text.endswith("s"))
    currency = _CURRENCIES.get(text[0])
    if currency:
        words.append(currency if words == ["one"] else f"{currency}s")
    return words


def _inflected(word: str, is_plural: bool) -> str:
    """Returns a number word's plural, such as sixties, or else its ordinal, such as sixtieth."""
    stem = re.sub("y$", "ie", word)
    if is_plural:
        return f"{stem}s"
    return _IRREGULAR_ORDINALS.get(stem, f"{stem}th")


def _digit_words(digits: str) -> list[str]:
    return [_UNDER_TWENTY[int(digit)] for digit in digits]


def _cardinal(number: int) -> list[str]:
    if number < 20:
        return [_UNDER_TWENTY[number]]
    if number < 100:
        tens, remainder = divmod(number, 10)
        words = [_TENS[tens - 2]]
    else:
        scale = next(scale for scale in _SCALES if scale <= number)
        count, remainder = divmod(number, scale)
        words = [*_cardinal(count), _SCALES[scale]]
    if remainder:
        words += _cardinal(remainder)
    return words
