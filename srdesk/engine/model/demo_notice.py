"""What marks a review as a demo. It is in the file, so a copy and its exports say so too."""

from srdesk.engine.model.entries import Fact


class DemoNotice(Fact):
    KIND = "demo_notice"

    brief: str  # one line, for the window and the head of each export
    in_full: str = ""  # how it was made, for the methods text
    to_try: str = ""
    on_pilot: str = ""  # whose its labels are, if it came with any
