"""The cost cap of live runs."""

from dataclasses import dataclass

from lorimer.evals.sandbox import TrialError

UNKNOWN_PRICE = 10 / 1e6
"""What a token counts for against the cap, when its model has no known price."""


@dataclass
class Budget:
    cap: float
    spent: float = 0.0

    def pay(self, tokens: int | None, dollars: float | None) -> None:
        self.spent += (tokens or 0) * UNKNOWN_PRICE if dollars is None else dollars

    def left(self) -> float:
        """Raises TrialError when nothing is."""
        if self.spent >= self.cap:
            raise TrialError(f"the cost cap of ${self.cap:.2f} was reached")
        return self.cap - self.spent
