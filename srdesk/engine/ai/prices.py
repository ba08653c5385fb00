"""What tokens cost: the shipped prices, and a person's corrections."""

import math
from typing import Annotated

from pydantic import Field

from srdesk.engine.errors import UserError
from srdesk.engine.model import Fact, Ledger, Usage, Value
from srdesk.engine.protocols import price_list, undated
from srdesk.engine.store import Review

Rate = Annotated[float, Field(ge=0)]
_CACHE_WRITE_FACTOR = 1.25


class Price(Value):
    """US dollars per million tokens."""

    input: Rate
    output: Rate
    cache_write: Rate
    cache_read: Rate
    long_prompt: int | None = None  # a prompt of more tokens costs `long_factor` times as much
    long_factor: float = 1

    def of(self, usage: Usage, *, by_batch: bool = False) -> float:
        usd = (
            usage.input * self.input
            + usage.cache_write * self.cache_write
            + usage.cache_read * self.cache_read
            + usage.output * self.output
        ) / 1e6
        if self.long_prompt and usage.prompt > self.long_prompt:
            usd *= self.long_factor
        return usd / 2 if by_batch else usd

    def at_worst(self, prompt: int, output: int, *, by_batch: bool = False) -> float:
        """However the prompt's tokens are divided between the rates."""
        ways = (Usage(prompt, output), Usage(0, output, prompt), Usage(0, output, 0, prompt))
        return max(self.of(usage, by_batch=by_batch) for usage in ways)


class PriceGiven(Fact):
    KIND = "price_given"

    model: str
    price: Price


class PriceNeeded(UserError):
    def __init__(self, model: str) -> None:
        super().__init__(
            f"srdesk knows no price for the model “{model}”. Give its price per million tokens, "
            "or 0 if it costs you nothing."
        )
        self.model = model


def known_price(ledger: Ledger, model: str) -> Price | None:
    given = {fact.model: fact.price for fact in ledger.log.facts(PriceGiven)}
    listed = price_list()["prices"].get(undated(model))
    return given.get(model) or (Price(**listed) if listed else None)


def price_of(ledger: Ledger, model: str) -> Price:
    if price := known_price(ledger, model):
        return price
    raise PriceNeeded(model)


def give_price(review: Review, model: str, input_usd: float, output_usd: float) -> None:
    """The cache rates keep their proportion; for an unknown model no cache saving is assumed."""
    if not all(math.isfinite(rate) and rate >= 0 for rate in (input_usd, output_usd)):
        raise UserError("A price is a number of dollars, 0 or more.")
    with review.writing():
        known = known_price(review.ledger(), model)
        read_share = known.cache_read / known.input if known and known.input else 1
        price = Price(
            **(known.model_dump(include={"long_prompt", "long_factor"}) if known else {}),
            input=input_usd,
            output=output_usd,
            cache_write=input_usd * _CACHE_WRITE_FACTOR,
            cache_read=input_usd * read_share,
        )
        if price != known:
            review.append(PriceGiven(model=model, price=price))


def dollars(usd: float) -> str:
    return "under $0.01" if 0 < usd < 0.005 else f"${usd:,.2f}"
