"""Records after their import: merges, splits, corrections, notes and the searches behind them."""

from srdesk.engine.records.annotations import (
    Note,
    correct_record,
    listed_words,
    read_marks,
    set_highlight_words,
    set_tags,
    tag_records,
    write_note,
)
from srdesk.engine.records.database_counts import DatabaseCount, count_by_database
from srdesk.engine.records.duplicates_report import (
    Member,
    merged_records,
    read_groups,
    write_duplicates_csv,
)
from srdesk.engine.records.merges import keep_apart, merge, split, split_row, undo_answer
from srdesk.engine.records.pairs import DoubtfulPair, current_answers, doubtful_pairs
from srdesk.engine.records.searches import Search, batches, hit_warnings, search_of
from srdesk.engine.records.values import DECISION_KEYWORD, plain, storable
