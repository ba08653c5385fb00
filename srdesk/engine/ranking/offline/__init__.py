"""The offline ranker. It needs SciPy, so import it only where it is used."""

from srdesk.engine.ranking.offline.encoder import Encoder
from srdesk.engine.ranking.offline.learner import best_first
from srdesk.engine.ranking.offline.order import read_features, replay, worth_a_second_look
