"""The frequentist answer: estimates, standard errors, tests and predictions, as R gives them."""

from functools import cached_property
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from glmlib.design import Data
from glmlib.errors import GLMError, check_level, unknown
from glmlib.families import Wald, as_if_normal
from glmlib.frequentist import mixed, prediction, terms
from glmlib.frequentist.estimates import Estimates, Quantity
from glmlib.frequentist.maximum import Maximum, highest_loglik
from glmlib.frequentist.profile import profile_intervals
from glmlib.parameters import Parameter, Params, Seed
from glmlib.spec import Spec
from glmlib.tables import WIDTH, with_note

if TYPE_CHECKING:
    from glmlib.model import GLM


class Fit(Estimates):
    """What `least_squares()` and `max_likelihood()` return.

    Attributes:
        coef, se: the coefficients and their standard errors, by term. For a categorical outcome
            there is a column for each level but the reference.
        params, params_se: the same for the family's own parameters, such as "sigma". One that is
            at a limit, such as nu = inf, has no standard error.
        n, n_parameters: the cases used, and everything estimated. Like R, we count sigma too.
        loglik: the log-likelihood at its maximum, or for REML the restricted one.
    """

    def __init__(self, model: "GLM", maximum: Maximum, least_squares: bool = False) -> None:
        super().__init__(maximum)
        self.model = model
        self.method = "Least squares" if least_squares else "Maximum likelihood"
        if maximum.is_reml:
            self.method = "REML"

        self.n, self.loglik = self.spec.n, maximum.loglik
        self.n_parameters = self.spec.n_parameters
        k = len(self.spec.terms)
        self._sigma_factor = np.sqrt(self.n / (self.n - k)) if least_squares else 1.0

    # The estimates

    @cached_property
    def coef(self) -> pd.Series | pd.DataFrame:
        return self._by_term(self.values[0])

    @cached_property
    def se(self) -> pd.Series | pd.DataFrame:
        return self._by_term(np.sqrt(np.diag(self._cov)))

    @cached_property
    def params(self) -> dict[str, float | pd.Series]:
        return self._by_parameter(self.values[1])

    @cached_property
    def params_se(self) -> dict[str, float | pd.Series]:
        errors: Params = dict.fromkeys(self.values[1], np.nan)
        nudged = [self.maximum.likelihood.values(point)[1] for point in self.delta.points]
        for parameter in self.maximum.likelihood.free:
            values = np.array([params[parameter.name] for params in nudged])
            se = self.delta.standard_error(values)
            errors[parameter.name] = np.where(se > 0, se, np.nan)
        return self._by_parameter(errors)

    @property
    def cov(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients. Its diagonal holds the squares of `se`."""
        order = self._table_order
        return pd.DataFrame(self._cov[np.ix_(order, order)], self._table_index, self._table_index)

    def standard_error(self, quantity: Quantity) -> float | np.ndarray:
        """The standard error of any `quantity(beta, params)`, by the delta method.

        beta is an array in the order of `coef`, and params a dict.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("murder_rate ~ low_income", datasets.murder_rates()).least_squares()
        >>> print(f"{fit.standard_error(lambda beta, params: -beta[0] / beta[1]):.2f}")
        1.32
        """
        return self.delta.standard_error(self.push(quantity))

    @property
    def random(self) -> pd.DataFrame:
        """How the groups vary: a row for each SD and each correlation of the random effects."""
        table = mixed.sds_and_correlations(self.spec, self.values[1])
        return with_note(table, mixed.SINGULAR * self.singular)

    @property
    def random_effects(self) -> dict[str, pd.DataFrame]:
        """For each grouping, each group's most likely deviations from the fixed effects."""
        return mixed.random_effects(self.spec, self.values[1])

    @property
    def singular(self) -> bool:
        """Is an SD of the random effects estimated as 0, or a correlation as 1 or -1?"""
        return self.maximum.is_singular

    @property
    def parameter_table(self) -> pd.DataFrame:
        """As `table`, for the coefficients of a formula such as "sigma ~ group".

        They are on the scale of the parameter's logarithm, or for a proportion of its log odds.
        """
        spec, tables = self.spec, {}
        for own in spec.equations.varying:
            formula = spec.design.of_parameters[own.name]
            support = spec.own_parameters[own.name].support
            nudged = [self.maximum.likelihood.split(point)[1] for point in self.delta.points]
            standard = [
                np.append(support.to_free(one[own.name]), one[own.slopes]) for one in nudged
            ]
            values = np.array(standard) @ formula.standard.T
            se = self.delta.standard_error(values)
            wald = as_if_normal(self.n, len(spec.terms) + len(formula.terms) - 1).coefficients
            tables[own.coefficients] = pd.DataFrame(_tested(values[0], se, se, wald), formula.terms)
        return pd.concat(tables, names=["parameter", "term"]) if tables else pd.DataFrame()

    # Tests and intervals

    @property
    def table(self) -> pd.DataFrame:
        """A two-sided test against 0 and a 95% interval for each coefficient.

        The statistic is t where R has t, as for the Gaussian family, and otherwise Wald's z. With
        fewer than 50 cases for each coefficient, that z would mislead. The last four columns are
        then corrected, and the table says how. With groups, or with a formula for the spread, each
        coefficient has its own degrees of freedom, in a further column.
        """
        se = np.sqrt(np.diag(self._cov))
        se_for_tests = np.sqrt(np.diag(self._of_coefficients(self.cov_for_tests)))
        columns = _tested(self.values[0].ravel(), se, se_for_tests, self._of_each_coefficient)
        columns = {name: column[self._table_order] for name, column in columns.items()}
        return with_note(pd.DataFrame(columns, self._table_index), self.correction)

    @property
    def correction(self) -> str:
        """How the tests and intervals in `table` differ from R's, or "" if they do not."""
        return self.describe(self._of_each_coefficient)

    def anova(self) -> pd.DataFrame:
        """Does each term matter, taken as a whole? The columns are df, statistic and p.

        The statistic is F where the errors are normal, and otherwise the likelihood-ratio
        chi-squared, whose p-value is corrected in a small sample, as the table then says.

        The tests are of Type II, as in R's car::Anova: a term is tested given all
        others but the interactions that contain it, so neither order nor coding matters. Each
        smaller model is refitted whole, whereas car::Anova keeps a negative binomial's theta.
        A gamma model keeps its Pearson dispersion, as in R. With groups and normal errors, a term
        is averaged over the rows, as in lmerTest, which car::Anova does not do.

        >>> from glmlib import GLM, datasets
        >>> GLM("breaks ~ wool * tension", datasets.warpbreaks()).least_squares().anova().round(3)
                      df  statistic      p
        wool           1      3.765  0.058
        tension        2      8.498  0.001
        wool:tension   2      4.189  0.021
        """
        return terms.term_tests(self.maximum, self.reference)

    def profile(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's profile-likelihood interval, in the columns ci_low and ci_high.

        It holds the values that a likelihood-ratio test would not reject. Unlike Wald's interval
        in `table`, it need not be symmetric. With normal errors, it is the exact t interval.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("vote ~ selfLR", datasets.anes96().head(40), "bernoulli").max_likelihood()
        >>> list(fit.profile().columns)
        ['ci_low', 'ci_high']
        """
        if self.spec.is_least_squares or self.maximum.is_reml:
            margin = self._of_each_coefficient.critical_value(level) * np.sqrt(np.diag(self._cov))
            ends = self.values[0][:, None] + margin[:, None] * [-1, 1]
        else:
            ends = profile_intervals(self.maximum, self.reference, level)
        return pd.DataFrame(ends[self._table_order], self._table_index, ["ci_low", "ci_high"])

    # How well it fits

    @cached_property
    def plain_loglik(self) -> float:
        """The same as `loglik`, but for REML that of a refit by plain maximum likelihood.

        Restricted likelihoods cannot be compared between models with different fixed effects.
        """
        return highest_loglik(self.spec) if self.maximum.is_reml else self.loglik

    @property
    def aic(self) -> float:
        """-2 times `plain_loglik`, plus 2 for each parameter."""
        return -2 * self.plain_loglik + 2 * self.n_parameters

    @property
    def bic(self) -> float:
        """The same with log(n) for each parameter."""
        return -2 * self.plain_loglik + float(np.log(self.n)) * self.n_parameters

    @cached_property
    def deviance(self) -> float:
        """Twice the log-likelihood that a perfect fit would add. If Gaussian, the squared error."""
        return terms.deviance_at(self.maximum.likelihood, self.maximum.point)

    @cached_property
    def r_squared(self) -> float:
        """The proportion of the deviance that the predictors remove, against one mean for all rows.

        For a Gaussian model that is the usual R squared, and for single choices McFadden's.
        """
        return 1 - self.deviance / terms.null_deviance(self.maximum)

    # Predictions

    def predict(
        self, new_data: Data | None = None, interval: str | None = None, level: float = 0.95
    ) -> pd.Series | pd.DataFrame:
        """mu for each new row, or for the fitted rows: a mean, or a probability for each level.

        A row of a group that was fitted gets that group's own prediction. A row of a new group, or
        without the grouping's column, gets the average over the population of groups.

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
        mu = spec.equations.mean(rows, beta, params)
        if interval is None:
            return pd.DataFrame(mu, index, spec.levels) if mu.ndim == 2 else pd.Series(mu, index)
        if interval == "prediction":
            return pd.DataFrame(prediction.for_a_new_y(self, rows, mu, check_level(level)), index)
        if mu.ndim == 2:
            index = pd.MultiIndex.from_product([list(index), spec.levels], names=["row", "level"])
        return pd.DataFrame(prediction.for_the_mean(self, rows, mu, level), index)

    def simulate(self, new_data: Data | None = None, seed: Seed = None) -> pd.Series:
        """One simulated y for each new row or fitted case, taking the estimates for the truth.

        Levels come by their names, so the result can take the outcome's place in a table. Every
        group gets new random effects, as it would in a new study.

        >>> from glmlib import GLM, datasets
        >>> fit = GLM("breaks ~ tension", datasets.warpbreaks(), "poisson").max_likelihood()
        >>> len(fit.simulate({"tension": ["L", "H"]}, seed=1))
        2
        """
        spec = self.spec.by_case() if new_data is None else self.spec
        rows = spec.rows_for(new_data, with_trials=True)
        beta, params = self.values
        params = spec.equations.for_new_groups(params)
        # A stream of its own: with the seed that made a predictor, the noise would repeat it.
        rng = np.random.default_rng(seed).spawn(1)[0]
        y = spec.equations.draw(rows, beta, self.as_reported(params), rng)
        return pd.Series(
            prediction.as_outcome(spec, y), spec.index_for(new_data), name=spec.outcome_name
        )

    def require_model(self, spec: Spec) -> None:
        def names(spec: Spec) -> list[object]:
            family = spec.family
            return [family.name, family.link_name, spec.terms, spec.levels, spec.equations.varying]

        if names(spec) != names(self.spec) or not spec.has_numbers(self.spec.y, self.spec.rows):
            raise GLMError(
                f"This fit is not this model's: it belongs to {self.spec.formula!r}, with its "
                "own family and data. Ask that model, which is fit.model."
            )

    def __repr__(self) -> str:
        spec, digits = self.spec, "{:.4g}".format
        how = self.maximum.solution.approximation if self.maximum.solution else ""
        if spec.design.groupings and self.maximum.solution is None:
            how = "adaptive quadrature"
        method = f"{self.method}, by {how}" if how else self.method
        lines = [
            f"{method}: {spec.formula} ({spec.family.name})",
            f"y is {spec.outcome_description}",
        ]
        for table in self.table, self.parameter_table, self.random:
            if len(table):
                lines.append(table.to_string(float_format=digits))
        for name, value in self.params.items():
            values = ", ".join(map(digits, np.atleast_1d(value)))
            lines.append(f"{name} = {values}{self._remark_on(spec.own_parameters[name])}")
        size = "".join(f", {len(one)} groups of {one.name}" for one in spec.design.groupings)
        fit = f"log-likelihood = {self.loglik:.2f}, AIC = {self.aic:.2f}"
        if self.maximum.is_reml:
            fit = f"restricted log-likelihood = {self.loglik:.2f}"
        lines.append(f"n = {self.n}{size}, {fit}")
        notes = [self.correction, mixed.SINGULAR * self.singular]
        return "\n".join([*lines, *(fill(note, WIDTH) for note in notes if note)])

    def _remark_on(self, parameter: Parameter) -> str:
        if any(own.name == parameter.name for own in self.spec.equations.varying):
            return " (at its predictors' means)"
        held = self.maximum.likelihood.held.get(parameter.name)
        if parameter.limit and held == parameter.limit.value:
            return f" (at its limit: these data ask for no more than {parameter.limit.family})"
        if held is not None:
            return " (held there: left free, it lets the fit collapse onto a few cases)"
        return ""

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
        levels, names = self.spec.eta_labels, self.spec.terms
        if levels:
            return pd.MultiIndex.from_product([levels, names], names=["level", "term"])
        return pd.Index(names)

    def _by_term(self, numbers: np.ndarray) -> pd.Series | pd.DataFrame:
        spec = self.spec
        if spec.is_nominal:
            return pd.DataFrame(numbers.reshape(spec.beta_shape), spec.terms, list(spec.eta_labels))
        return pd.Series(numbers, spec.terms)

    def as_reported(self, params: Params) -> Params:
        """Least squares divides the squared error by n - k, and maximum likelihood by n."""
        return {name: value * self._sigma_factor for name, value in params.items()}

    def _by_parameter(self, params: Params) -> dict[str, float | pd.Series]:
        named, params = {}, self.as_reported(params)
        for parameter in self.spec.own_parameters.values():
            value = params[parameter.name]
            labels = parameter.labels
            named[parameter.name] = pd.Series(value, labels) if labels else float(value)
        return named


def _tested(
    estimate: np.ndarray, se: np.ndarray, se_for_tests: np.ndarray, wald: Wald
) -> dict[str, np.ndarray]:
    """The columns of a table of coefficients."""
    margin = wald.critical_value(0.95) * se_for_tests
    df = {"df": wald.df} if np.ndim(wald.df) else {}
    return {
        "estimate": estimate,
        "se": se,
        **df,
        "statistic": estimate / se_for_tests / wald.stretch,
        "p": wald.p_value(estimate / se_for_tests),
        "ci_low": estimate - margin,
        "ci_high": estimate + margin,
    }
