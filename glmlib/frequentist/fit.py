"""The frequentist answer: estimates, standard errors, tests and predictions, as R gives them."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from glmlib.errors import GLMError, check_level, unknown
from glmlib.frequentist import nested, prediction
from glmlib.frequentist.estimates import Estimates, Quantity
from glmlib.frequentist.maximum import Maximum
from glmlib.frequentist.profile import profile_intervals
from glmlib.parameters import Params
from glmlib.spec import Spec
from glmlib.tables import with_note


class Fit(Estimates):
    """What `least_squares()` and `max_likelihood()` return.

    Attributes:
        coef, se: the coefficients and their standard errors, by term. For a categorical outcome
            there is a column for each level but the reference.
        params, params_se: the same for the family's own parameters, such as "sigma". One that is
            at a limit, such as nu = inf, has no standard error.
        n, n_parameters: the cases used, and everything estimated. Like R, we count sigma too.
        loglik, aic, bic: the log-likelihood at its maximum, and two penalized versions of it.
        df: the degrees of freedom of the t tests in `table`. If they are infinite, t is z.
    """

    def __init__(self, model: Any, maximum: Maximum, least_squares: bool = False) -> None:
        super().__init__(maximum)
        self.model = model
        self.method = "Least squares" if least_squares else "Maximum likelihood"

        self.n, self.loglik = self.spec.n, maximum.loglik
        self.n_parameters = self.spec.n_parameters
        self.aic = -2 * self.loglik + 2 * self.n_parameters
        self.bic = -2 * self.loglik + float(np.log(self.n)) * self.n_parameters

        k = len(self.spec.terms)
        self.df = self.tests.coefficients.df
        self._sigma_factor = np.sqrt(self.n / (self.n - k)) if least_squares else 1.0

    # The estimates

    @cached_property
    def coef(self) -> Any:
        return self._by_term(self.values[0])

    @cached_property
    def se(self) -> Any:
        return self._by_term(np.sqrt(np.diag(self._cov)))

    @cached_property
    def params(self) -> dict[str, Any]:
        return self._by_parameter(self.values[1])

    @cached_property
    def params_se(self) -> dict[str, Any]:
        errors = dict.fromkeys(self.values[1], np.nan)
        nudged = [self.maximum.likelihood.values(point)[1] for point in self.delta.points]
        for parameter in self.maximum.likelihood.free:
            values = np.array([params[parameter.name] for params in nudged])
            errors[parameter.name] = self.delta.standard_error(values)
        return self._by_parameter(errors)

    @property
    def cov(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients. Its diagonal holds the squares of `se`."""
        order = self._table_order
        return pd.DataFrame(self._cov[np.ix_(order, order)], self._table_index, self._table_index)

    def standard_error(self, quantity: Quantity) -> Any:
        """The standard error of any `quantity(beta, params)`, by the delta method.

        beta is an array in the order of `coef`, and params a dict.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("murder_rate ~ low_income", datasets.murder_rates()).least_squares()
        >>> print(f"{fit.standard_error(lambda beta, params: -beta[0] / beta[1]):.2f}")
        1.32
        """
        return self.delta.standard_error(self.push(quantity))

    # Tests and intervals

    @property
    def table(self) -> pd.DataFrame:
        """A two-sided test against 0 and a 95% interval for each coefficient.

        The statistic is t where R has t, as for the Gaussian family, and otherwise Wald's z. With
        fewer than 50 cases for each coefficient, that z would mislead. The last four columns are
        then corrected, and the table says how.
        """
        order = self._table_order
        estimate, se = self.values[0].ravel()[order], np.sqrt(np.diag(self._cov))[order]
        se_for_tests = np.sqrt(np.diag(self._of_coefficients(self.cov_for_tests)))[order]
        margin = self.critical_value(0.95) * se_for_tests
        columns = {
            "estimate": estimate,
            "se": se,
            "statistic": estimate / se_for_tests / self.tests.coefficients.stretch,
            "p": self.p_value(estimate / se_for_tests),
            "ci_low": estimate - margin,
            "ci_high": estimate + margin,
        }
        return with_note(pd.DataFrame(columns, self._table_index), self.correction)

    @property
    def correction(self) -> str:
        """How the tests and intervals in `table` differ from R's, or "" if they do not."""
        return self.describe(self.tests.coefficients)

    def anova(self) -> pd.DataFrame:
        """Does each term matter, taken as a whole? The columns are df, statistic and p.

        The statistic is F where the errors are normal, and otherwise the likelihood-ratio
        chi-squared, whose p-value is corrected in a small sample, as the table then says.

        The tests are of Type II, as in R's car::Anova: a term is tested given all
        others but the interactions that contain it, so neither order nor coding matters. Each
        smaller model is refitted whole, whereas car::Anova keeps a negative binomial's theta.
        A gamma model keeps its Pearson dispersion, as in R.

        >>> from glmlib import GLM, datasets
        >>> GLM("breaks ~ wool * tension", datasets.warpbreaks()).least_squares().anova().round(3)
                      df  statistic      p
        wool           1      3.765  0.058
        tension        2      8.498  0.001
        wool:tension   2      4.189  0.021
        """
        return nested.term_tests(self.maximum)

    def profile(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's profile-likelihood interval, in the columns ci_low and ci_high.

        It holds the values that a likelihood-ratio test would not reject. Unlike Wald's interval
        in `table`, it need not be symmetric. With normal errors, it is the exact t interval.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("vote ~ selfLR", datasets.anes96().head(40), "bernoulli").max_likelihood()
        >>> list(fit.profile().columns)
        ['ci_low', 'ci_high']
        """
        margin = self.critical_value(level) * np.sqrt(np.diag(self._cov))
        if self.spec.family.normal_errors:
            ends = self.values[0][:, None] + margin[:, None] * [-1, 1]
        else:
            ends = profile_intervals(self.maximum, level)
        return pd.DataFrame(ends[self._table_order], self._table_index, ["ci_low", "ci_high"])

    # How well it fits

    @cached_property
    def deviance(self) -> float:
        """Twice the log-likelihood that a perfect fit would add. If Gaussian, the squared error."""
        return nested.deviance_at(self.maximum.likelihood, self.maximum.point)

    @cached_property
    def r_squared(self) -> float:
        """The proportion of the deviance that the predictors remove, against one mean for all rows.

        For a Gaussian model that is the usual R squared, and for single choices McFadden's.
        """
        return 1 - self.deviance / nested.null_deviance(self.maximum)

    # Predictions

    def predict(
        self, new_data: Any = None, interval: str | None = None, level: float = 0.95
    ) -> Any:
        """mu for each new row, or for the fitted rows: a mean, or a probability for each level.

        With an interval, the result has the columns estimate, low and high. "confidence" is for
        mu, with a row for each level if there are several. "prediction" is for a new y: for
        trials it counts successes, and for ordered levels its estimate is the median level. It is
        exact with normal errors, and for whole numbers it covers more than `level`.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("murder_rate ~ low_income", datasets.murder_rates()).least_squares()
        >>> fit.predict({"low_income": [20]}, interval="prediction").round(1)
           estimate  low  high
        0      21.3  9.4  33.2
        """
        if interval not in (None, "confidence", "prediction"):
            raise unknown("interval", interval, ["confidence", "prediction"])
        spec, (beta, params) = self.spec, self.values
        rows = spec.rows_for(new_data, with_trials=interval == "prediction")
        index = spec.index_for(new_data)
        mu = spec.family.mean(spec.family.linear_predictor(rows, beta), params)
        if interval is None:
            return pd.DataFrame(mu, index, spec.levels) if mu.ndim == 2 else pd.Series(mu, index)
        if interval == "prediction":
            return pd.DataFrame(prediction.for_a_new_y(self, rows, mu, check_level(level)), index)
        if mu.ndim == 2:
            index = pd.MultiIndex.from_product([list(index), spec.levels], names=["row", "level"])
        return pd.DataFrame(prediction.for_the_mean(self, rows, mu, level), index)

    def simulate(self, new_data: Any = None, seed: Any = None) -> pd.Series:
        """One simulated y for each new row or fitted case, taking the estimates for the truth.

        Levels come by their names, so the result can take the outcome's place in a table.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("breaks ~ tension", datasets.warpbreaks(), "poisson").max_likelihood()
        >>> len(fit.simulate({"tension": ["L", "H"]}, seed=1))
        2
        """
        spec = self.spec.by_case() if new_data is None else self.spec
        rows = spec.rows_for(new_data, with_trials=True)
        beta, params = self.values
        eta = spec.family.linear_predictor(rows, beta)
        # A stream of its own: with the seed that made a predictor, the noise would repeat it.
        rng = np.random.default_rng(seed).spawn(1)[0]
        y = spec.family.draw(eta, self.as_reported(params), rows, rng)
        return pd.Series(
            prediction.as_outcome(spec, y), spec.index_for(new_data), name=spec.outcome_name
        )

    def require_model(self, spec: Spec) -> None:
        def names(spec: Spec) -> list[Any]:
            return [spec.family.name, spec.family.link_name, spec.terms, spec.levels]

        if names(spec) != names(self.spec) or not spec.has_numbers(self.spec.y, self.spec.rows):
            raise GLMError(
                f"This fit is not this model's: it belongs to {self.spec.formula!r}, with its "
                "own family and data. Ask that model, which is fit.model."
            )

    def __repr__(self) -> str:
        digits = "{:.4g}".format
        lines = [
            f"{self.method}: {self.spec.formula} ({self.spec.family.name})",
            f"y is {self.spec.outcome_description}",
        ]
        if self.spec.terms:
            lines.append(self.table.to_string(float_format=digits))
        for parameter in self.spec.parameters:
            values = np.atleast_1d(self.params[parameter.name])
            line = f"{parameter.name} = {', '.join(map(digits, values))}"
            held = self.maximum.likelihood.held.get(parameter.name)
            if parameter.limit and held == parameter.limit.value:
                line += f" (at its limit: these data ask for no more than {parameter.limit.family})"
            elif held is not None:
                line += " (held there: left free, it lets the fit collapse onto a few cases)"
            lines.append(line)
        lines.append(f"n = {self.n}, log-likelihood = {self.loglik:.2f}, AIC = {self.aic:.2f}")
        return "\n".join([*lines, self.correction]).strip()

    @cached_property
    def _cov(self) -> np.ndarray:
        return self._of_coefficients(self.maximum.cov)

    def _of_coefficients(self, cov: np.ndarray) -> np.ndarray:
        back = self.spec.coefficient_map
        return back @ cov[: len(back), : len(back)] @ back.T

    @property
    def _table_order(self) -> np.ndarray:
        """beta runs term by term, but a table of a nominal outcome goes level by level."""
        beta = self.values[0]
        return np.arange(beta.size).reshape(beta.shape).T.ravel()

    @property
    def _table_index(self) -> pd.Index:
        levels, terms = self.spec.eta_labels, self.spec.terms
        if levels:
            return pd.MultiIndex.from_product([levels, terms], names=["level", "term"])
        return pd.Index(terms)

    def _by_term(self, numbers: np.ndarray) -> Any:
        spec = self.spec
        if spec.is_nominal:
            return pd.DataFrame(numbers.reshape(spec.beta_shape), spec.terms, list(spec.eta_labels))
        return pd.Series(numbers, spec.terms)

    def as_reported(self, params: Params) -> Params:
        """Least squares divides the squared error by n - k, and maximum likelihood by n."""
        return {name: value * self._sigma_factor for name, value in params.items()}

    def _by_parameter(self, params: Params) -> dict[str, Any]:
        named, params = {}, self.as_reported(params)
        for parameter in self.spec.parameters:
            value = params[parameter.name]
            is_vector = bool(parameter.labels)
            named[parameter.name] = (
                pd.Series(value, parameter.labels) if is_vector else float(value)
            )
        return named
