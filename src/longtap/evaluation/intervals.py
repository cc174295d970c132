"""A rate with its 95% confidence interval, kept as running sums."""

import math

from msgspec import Struct

_Z = 1.959964


class Rate(Struct):
    """Steps of one episode, like seeds of one task, fail together, so they are added as one cluster."""

    hits: float = 0
    count: int = 0
    clusters: int = 0
    _hits_squared: float = 0
    _count_squared: int = 0
    _products: float = 0

    def add(self, hits: float, count: int = 1) -> None:
        self.hits += hits
        self.count += count
        self.clusters += 1
        self._hits_squared += hits * hits
        self._count_squared += count * count
        self._products += hits * count

    @property
    def value(self) -> float:
        return self.hits / self.count

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's interval, for the number of independent samples that would vary as much as these clusters do."""
        p = self.value
        variance = (self._hits_squared - 2 * p * self._products + p * p * self._count_squared) / self.count**2
        n = min(self.count, p * (1 - p) / variance) if variance > 1e-12 else self.clusters
        middle, reach = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n * n))
        return max(0, (middle - reach) / (1 + _Z**2 / n)), min(1, (middle + reach) / (1 + _Z**2 / n))
