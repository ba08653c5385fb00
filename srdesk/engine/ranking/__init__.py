"""Two ways to order the reading. Neither makes a decision."""

from srdesk.engine.ranking.grid_file import write_grid
from srdesk.engine.ranking.known_labels import (
    known_record,
    known_results,
    read_known_results,
    read_truth,
)
from srdesk.engine.ranking.questions import (
    Questionnaire,
    checked_questions,
    comparator_warning,
    confirm_questions,
    confirmed_questions,
    copied_from,
    leave_out,
    numbered,
    read_questions,
)
from srdesk.engine.ranking.recall import CUTOFFS, Placed, Recall, recall_of
from srdesk.engine.ranking.scores import Grid, read_grid, record_scores
from srdesk.engine.ranking.sentence_model import MODEL, copy_model, download_model, model_is_here
