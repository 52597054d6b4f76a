"""How often each check may raise a false alarm: it does so when its p-value is below its limit.

No model gets all the checks. The limits of those that one model gets add up to less than 0.1,
which bounds the chance that a right model has any suspect row (Bonferroni's rule). A check that
looks in several places, such as at each predictor, divides its limit among them.
"""

CURVES = 0.02
INTERACTIONS = 0.01
LINK = 0.005
SAME_SLOPES = 0.01

# With groups, these three take the place of the link and of influence.
RANDOM_SLOPES = 0.01
WITHIN_AND_BETWEEN = 0.01
ODD_GROUP = 0.005

OVERDISPERSION = 0.012
UNDERDISPERSION = 0.003
MANY_ZEROS = 0.02
FEW_ZEROS = 0.003
SPREAD = 0.01
SHAPE = 0.01
OUTCOME = 0.005

OUTLIERS = 0.005
INFLUENCE = 0.005
PRIORS = 0.001

# These raise no alarm by themselves, but are enough to change how another test is read.
HINT = 0.05
HINT_OF_SPREAD = 0.02
