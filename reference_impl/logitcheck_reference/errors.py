"""Why an input is refused."""


class ModelError(ValueError):
    """The input describes no valid model."""


class LabelError(ModelError):
    """A category, level or column is unknown or repeated."""


class ShapeError(ModelError):
    """Lengths do not match."""


class EntryError(ModelError):
    """An entry is not a number, or lies outside its range."""


class RankError(ModelError):
    """The columns of a matrix are linearly dependent."""


class SpanError(ModelError):
    """Two designs span different spaces."""


class CovarianceError(ModelError):
    """A covariance matrix is not symmetric and positive semidefinite."""


class SeparationError(ModelError):
    """The likelihood has no maximum: it keeps rising as some coefficients grow."""
