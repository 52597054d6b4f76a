"""The model: a linear predictor, an inverse link and a likelihood, with several ways to fit it.

This class is only the front. It makes a frozen description, and hands that to whoever does the job.
"""

from copy import copy

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib import diagnostics, effects
from glmlib.bayes import predictive, source
from glmlib.bayes.draws import Tree, prior
from glmlib.blueprint import Blueprint
from glmlib.defaults import with_priors
from glmlib.design import Data, Design
from glmlib.errors import GLMError, listed, warn
from glmlib.families import Family, family_called
from glmlib.frequentist.fit import Fit
from glmlib.frequentist.maximum import maximize
from glmlib.frequentist.mixed import SINGULAR
from glmlib.parameters import Level
from glmlib.priors import Prior
from glmlib.results import Fitted
from glmlib.spec import Signature, describe


class GLM:
    """A generalized linear model. Display it to see its blueprint.

    Args:
        formula: such as "y ~ x + log(z) + group". The first level of a factor is its reference.
            Random effects are written as in lme4: "y ~ x + (1 + x | subject) + (1 | item)". In a
            list, further formulas are about the family's parameters: ["y ~ x", "sigma ~ x"].
        data: a DataFrame. Rows with a missing value in a column that is used are dropped.
        family: such as "gaussian", "bernoulli" or "poisson". "Choosing a model" has them all.
        link: "logit" or "probit", for a binary or an ordinal outcome. Binary: also "cloglog".
        priors: "flat", or a dict from names in the blueprint to priors from `glmlib.priors`. A
            prior on "centred_Intercept" is about eta at the predictors' means. One on "Intercept"
            is about eta where they are all 0.
        exposure: for counts, the column that says how long or how much was watched.
        trials: for a binomial outcome, the column with the number of trials.
        frequencies: the column with how many identical cases each row stands for. A row that
            holds a group's mean does not stand for identical cases.
        weights: is refused, since in R it means something else.

    >>> from glmlib import datasets
    >>> GLM("murder_rate ~ low_income", datasets.murder_rates())
    GLM: murder_rate ~ low_income (gaussian family, identity link, 20 rows)
      y is              murder_rate
      linear predictor  eta = Intercept + b[low_income] * low_income
      inverse link      mu = eta
      likelihood        y ~ Normal(mu, sigma)
    Priors, used by posterior() alone
      centred_Intercept ~ Normal(mu=20.6, sigma=24.7)  (eta at the predictors' means)
      low_income ~ Normal(mu=0, sigma=7.82)
      sigma ~ HalfStudentT(nu=3, sigma=9.88)
    """

    def __init__(
        self,
        formula: str | list[str],
        data: Data,
        family: str = "gaussian",
        link: str | None = None,
        priors: dict[str, Prior] | str | None = None,
        *,
        exposure: str | None = None,
        trials: str | None = None,
        frequencies: str | None = None,
        weights: None = None,
    ) -> None:
        if isinstance(data, str) and "~" in data:
            raise GLMError("Several formulas go in one list, as in ['y ~ x', 'sigma ~ x'].")
        if weights is not None:
            raise GLMError(
                "GLM takes no weights=. If each row stands for several identical cases, write "
                "frequencies= in its place. For successes out of a total, use trials=. If a row "
                "holds a group's mean, fit the original rows, or use statsmodels' wls, which "
                "weights them as R's lm does."
            )
        chosen = family_called(family, link)
        _check_columns(chosen, exposure=exposure, trials=trials, frequencies=frequencies)
        self.spec = describe(Design(formula, data, exposure, trials, frequencies), chosen)
        self._chosen_priors, self.has_default_priors = copy(priors), not priors
        # A slip in the reader's priors should show at once. The defaults can wait.
        self._blueprint = None if priors is None else with_priors(self.spec, priors)

    def with_outcome(self, y: ArrayLike) -> "GLM":
        """The same model and predictors, with these values of y: one for each row, or case.

        This skips the formula and the table, so it is the quick way to refit simulated data. For
        "log(y) ~ x", pass logarithms, which is what `Fit.simulate` gives for that model.

        >>> from glmlib import datasets
        >>> model = GLM("breaks ~ tension", datasets.warpbreaks(), "poisson")
        >>> simulated = model.max_likelihood().simulate(seed=1)
        >>> model.with_outcome(simulated).max_likelihood().n
        54
        """
        model = copy(self)
        model.spec = self.spec.with_outcome(y)
        model._blueprint = None  # default priors follow the outcome's scale
        return model

    # The frequentist answers

    def least_squares(self) -> Fit:
        """The coefficients with the least squared error. sigma divides by n - k, as R's lm does."""
        if not self.spec.is_least_squares:
            raise GLMError(
                "Least squares needs normal errors, as the Gaussian family has, with one sigma and "
                "no groups. Use max_likelihood()."
            )
        return Fit(self, maximize(self.spec), least_squares=True)

    def max_likelihood(self, reml: bool = True) -> Fit:
        """The parameters under which the data are most probable. sigma divides by n.

        Where the likelihood is highest at a limit, that is the result: nu is infinite if the
        noise has no heavier tails than a normal, and theta if counts vary no more than a Poisson's.

        With groups and normal errors, the fit is by restricted maximum likelihood (REML), which
        does not underestimate the variances. For the plain kind, pass reml=False.
        """
        self._warn_of_slopes_around_zero()
        fit = Fit(self, maximize(self.spec, reml and self.family.normal_errors))
        if fit.singular:
            warn(SINGULAR)
        return fit

    # The Bayesian answers

    def posterior(
        self,
        seed: int | None = None,
        *,
        draws: int = 1000,
        chains: int = 4,
        tune: int | None = None,
        target_accept: float | None = None,
    ) -> Tree:
        """Draw from the posterior with NUTS. Read the result with `summarize`, or with ArviZ.

        The sampler is told where the mode lies and how the posterior curves there, so it starts
        with a short warm-up (tune=250, target_accept=0.8). If that run cannot be trusted, and you
        have not set `tune`, it runs again with more care (tune=1000, and target_accept=0.97 unless
        you have set that). With groups, a short pilot run takes the place of the mode, and a second
        run is three times as long and keeps every third draw.

        The first model of each structure takes seconds to compile. New data or prior values
        reuse that work.
        """
        from glmlib.bayes.sampler import posterior  # loads PyMC, which takes a moment

        self._warn_of_slopes_around_zero()
        return posterior(
            self.blueprint, seed, draws=draws, chains=chains, tune=tune, target_accept=target_accept
        )

    def prior(self, seed: int | None = None, *, draws: int = 1000) -> Tree:
        """Draw the parameters from their priors alone."""
        return prior(self.blueprint, seed, draws)

    def mu_draws(self, post: Tree, new_data: Data | None = None) -> np.ndarray:
        """mu for each draw (axis 0) and row (axis 1), and level if there are several (axis 2).

        `post` comes from `posterior()` or `prior()`. Without new data, the fitted rows are used.
        """
        return predictive.mu_draws(self.spec, post, new_data)

    def posterior_predictive(
        self, post: Tree, new_data: Data | None = None, seed: int | None = None
    ) -> np.ndarray:
        """Simulate y for each draw (axis 0) and row or case (axis 1). Levels come as 0, 1, ..."""
        return predictive.y_draws(self.spec, post, new_data, seed)

    def prior_predictive(
        self, new_data: Data | None = None, seed: int | None = None, *, draws: int = 1000
    ) -> np.ndarray:
        """Simulate the data that the model expects before it has seen any."""
        return self.posterior_predictive(self.prior(seed, draws=draws), new_data, seed)

    def pymc_source(self, data: bool = True) -> str:
        """This very model as a PyMC program. With data=False, just its model block."""
        return source.program(self.blueprint) if data else source.model_block(self.blueprint)

    # For a fit and a posterior alike

    def means(
        self,
        result: Fitted,
        predictor: str,
        by: str | list[str] | None = None,
        *,
        at: dict[str, ArrayLike] | None = None,
        weights: str = "observed",
        groups: str = "population",
        level: float = 0.95,
    ) -> pd.DataFrame:
        """Marginal means: give every fitted row one value of the predictor, and average mu.

        The columns are estimate, se, low and high: by the delta method for a fit, and the mean,
        SD and HDI for a posterior. A nominal or ordinal outcome gets a row for each level.
        A note beneath the table names the scale.

        Args:
            result: a fit or a posterior of this model.
            predictor: a column. A number is shown at its quartiles, or at its values if it has
                no more than five.
            by: other predictors, for each of whose values the table is repeated.
            at: values of your own, as in {"age": [20, 60]}. Fix the exposure to get rates.
            weights: "equal" lets each level of the other factors count the same. emmeans weighs
                them so too, but averages eta and not mu, which differs under a curved link.
            groups: with random effects, mu is averaged over the population of groups. "typical"
                gives it for a group whose random effects are all 0, as emmeans does.
        """
        return effects.means(self.spec, result, predictor, by, at, weights, groups, level)

    def effects(
        self,
        result: Fitted,
        predictor: str,
        by: str | list[str] | None = None,
        *,
        at: dict[str, ArrayLike] | None = None,
        ratio: bool = False,
        interaction: bool = False,
        weights: str = "observed",
        groups: str = "population",
        level: float = 0.95,
    ) -> pd.DataFrame:
        """The difference between each two marginal means or, for a number, the average slope.

        A number with only two values gets their difference.

        The columns and the other arguments are those of `means`. A fit also gets p, which is
        Holm-adjusted among the pairs, for each value of `by`. The intervals are not adjusted.

        Args:
            at: with two or more values of a number, their differences replace its slope.
            ratio: divide the means in place of subtracting them. If the outcome is a logarithm,
                that is undone first. A posterior's ratio is summed up on the log scale.
            interaction: give the differences between the effects at each two values of `by`.
        """
        return effects.effects(
            self.spec, result, predictor, by, at, ratio, interaction, weights, groups, level
        )

    def residuals(self, result: Fitted, seed: int | None = None) -> pd.Series:
        """A quantile residual for each case. Under a right model they are standard normal.

        For whole numbers and levels they are partly random, so give a seed.
        """
        return diagnostics.residuals(self.spec, result, seed)

    def diagnose(self, result: Fitted, seed: int | None = None) -> pd.DataFrame:
        """A row for each check that suits the model, with the columns suspect, finding and advice.

        A right model has a suspect row at most one time in ten. The verdict needs no seed. A
        posterior also gets checks of its priors and of the sampler.
        """
        return diagnostics.diagnose(self.spec, result, seed)

    # What the model is made of

    @property
    def blueprint(self) -> Blueprint:
        if self._blueprint is None:
            self._blueprint = with_priors(self.spec, self._chosen_priors)
        return self._blueprint

    @property
    def priors(self) -> dict[str, Prior]:
        """Every prior, by name. To change one, make a new GLM."""
        return self.blueprint.priors

    @property
    def X(self) -> pd.DataFrame:
        """The design matrix, with one column for each term."""
        return pd.DataFrame(self.spec.rows.X, self.spec.index, self.terms, copy=True)

    @property
    def y(self) -> np.ndarray:
        """The outcome as numbers. Levels come as 0, 1, 2, ..., in the order of `levels`."""
        return self.spec.y.copy()

    @property
    def predictors(self) -> list[str]:
        """The columns that the right side of the formula uses."""
        return list(self.spec.design.predictors)

    @property
    def levels(self) -> list[Level]:
        return list(self.spec.levels)

    @property
    def terms(self) -> list[str]:
        return list(self.spec.terms)

    @property
    def formula(self) -> str:
        return self.spec.formula

    @property
    def family(self) -> Family:
        return self.spec.family

    @property
    def signature(self) -> Signature:
        """What tells this model's results from another's, and its data from other data."""
        return self.spec.signature.copy()

    def __repr__(self) -> str:
        return repr(self.blueprint)

    def _warn_of_slopes_around_zero(self) -> None:
        design = self.spec.design
        names, X, Z = design.formula.only_random, design.rows.X, design.rows.Z
        # Another column may stand in, as a factor for the visits does for their months.
        if names and not np.allclose(X @ np.linalg.lstsq(X, Z)[0], Z, atol=1e-6):
            warn(
                f"{listed(names)} has a random slope but no fixed effect, so its average slope is "
                "held at 0. Add it outside the brackets too. To test it, use anova(), or pass "
                "this model to lr_test without fitting it."
            )


def _check_columns(family: Family, **columns: str | None) -> None:
    for argument, column in columns.items():
        if column is not None and argument not in ("frequencies", family.size_argument):
            raise GLMError(f"The {family.name} family takes no {argument}=. Choose another family.")
    if family.size_argument == "trials" and columns["trials"] is None:
        raise GLMError(
            f"A {family.name} model needs trials='...', the column with the number of trials. "
            "If each row is a single trial, choose family='bernoulli'."
        )
