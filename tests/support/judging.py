"""A scripted judge of ranking questions: each question ends in the word that it looks for."""

import re


def by_last_word(asked):
    questions = re.findall(r"^\W*([IE]\d+)\b.*?(\w+)\?$", asked.system, re.MULTILINE)

    def judged(name, word, text):
        if word not in text:
            return {"id": name, "quote": "", "verdict": 0}
        return {"id": name, "quote": word, "verdict": 1 if name[0] == "I" else -1}

    return {
        "records": [
            {"id": record, "criteria": [judged(*each, text) for each in questions]}
            for record, text in asked.records.items()
        ]
    }
