"""Numbers as English words."""

import re

NUMBER = r"[$£€]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:(?:st|nd|rd|th|s)\b)?"
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_LARGE = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_ORDINALS |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_MONEY = {"$": "dollar", "£": "pound", "€": "euro"}
_MOST_DIGITS = 12  # a longer number is read digit by digit


def number_words(text: str) -> list[str]:
    """Of a text that matches NUMBER."""
    whole, _, fraction = re.sub(r"[^\d.]", "", text).partition(".")
    if len(whole) > _MOST_DIGITS or (whole[0] == "0" and len(whole) > 1):
        words = _digits(whole)
    elif re.fullmatch(r"(1[1-9]|20)[1-9]\ds?", text):  # a year
        words = _cardinal(int(whole[:2])) + _cardinal(int(whole[2:]))
    else:
        words = _cardinal(int(whole))
    if fraction:
        words += ["point", *_digits(fraction)]
    if text[-1].isalpha():
        stem = re.sub("y$", "ie", words[-1])
        words[-1] = f"{stem}s" if text[-1] == "s" else _ORDINALS.get(stem, f"{stem}th")
    if text[0] in _MONEY:
        words.append(_MONEY[text[0]] + "s" * (words != ["one"]))
    return words


def _digits(text: str) -> list[str]:
    return [_SMALL[int(digit)] for digit in text]


def _cardinal(number: int) -> list[str]:
    if number < 20:
        return [_SMALL[number]]
    if number < 100:
        size, words = 10, [_TENS[number // 10 - 2]]
    else:
        size = next(size for size in _LARGE if size <= number)
        words = [*_cardinal(number // size), _LARGE[size]]
    return words + (_cardinal(number % size) if number % size else [])
