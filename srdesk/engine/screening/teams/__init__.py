"""Votes that are cast elsewhere: packets, and the exports of other tools."""

from srdesk.engine.screening.teams.other_tools import (
    COVIDENCE_LISTS,
    CovidenceList,
    ListNeeded,
    OtherVotes,
    read_other_votes,
)
from srdesk.engine.screening.teams.packets import write_packet
from srdesk.engine.screening.teams.replies import (
    REPLY_SUFFIX,
    PacketReply,
    is_returned_file,
    write_reply,
)
from srdesk.engine.screening.teams.returns import Merged, merge_packet
from srdesk.engine.screening.teams.vote_import import (
    Imported,
    Plan,
    Unmatched,
    coded_stage,
    default_plan,
    import_votes,
    likely_code,
)
