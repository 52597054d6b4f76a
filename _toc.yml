format: jb-book
root: chapters/welcome
parts:
  - caption: Revision
    chapters:
      - file: chapters/evening
  - caption: "Part I: The linear model"
    numbered: 1
    chapters:
      - file: chapters/01-models
      - file: chapters/02-least-squares
      - file: chapters/03-maximum-likelihood
      - file: chapters/04-bayesian-regression
      - file: chapters/05-formulas-and-priors
      - file: chapters/06-inference
      - file: chapters/07-comparing-models
      - file: chapters/08-prediction
      - file: chapters/09-t-test
  - caption: "Part II: The rest of the family"
    numbered: 1
    chapters:
      - file: chapters/10-nominal-predictors
      - file: chapters/11-several-predictors
      - file: chapters/12-robust-regression
      - file: chapters/13-binary-outcomes
      - file: chapters/14-counts
      - file: chapters/15-nominal-outcomes
      - file: chapters/16-ordinal-outcomes
  - caption: "Part III: Beyond the basics"
    numbered: 1
    chapters:
      - file: chapters/17-mixed-effects
      - file: chapters/18-cross-validation
      - file: chapters/19-theory-driven-model
      - file: chapters/20-your-own-data
  - caption: "Part IV: Finishing an analysis"
    numbered: 1
    chapters:
      - file: chapters/21-likelihood-answers
      - file: chapters/22-effects
      - file: chapters/23-checking
      - file: chapters/24-planning
  - caption: "Part V: The data that people have"
    numbered: 1
    chapters:
      - file: chapters/25-positive-and-bounded
      - file: chapters/26-too-many-zeros
      - file: chapters/27-curves
      - file: chapters/28-subjects-and-items
      - file: chapters/29-mixed-choices-and-counts
      - file: chapters/30-missing-data
      - file: chapters/31-change-over-time
      - file: chapters/32-times-to-an-event
  - caption: Practice and projects
    chapters:
      - file: chapters/practice
      - file: chapters/projects/1-penguins
      - file: chapters/projects/2-loans
      - file: chapters/projects/3-trawls
      - file: chapters/projects/4-depression
  - caption: Reference
    chapters:
      - file: chapters/appendix/refresher
      - file: chapters/appendix/choosing-a-model
      - file: chapters/appendix/tests
      - file: chapters/appendix/glossary
      - file: chapters/appendix/notation
      - file: chapters/appendix/r-to-python
      - file: chapters/appendix/lecture-map
      - file: chapters/appendix/data-sets
        sections:
          - file: chapters/appendix/data/murder_rates
          - file: chapters/appendix/data/iq
          - file: chapters/appendix/data/plant_growth
          - file: chapters/appendix/data/warpbreaks
          - file: chapters/appendix/data/expectations
          - file: chapters/appendix/data/sleepstudy
          - file: chapters/appendix/data/anes96
          - file: chapters/appendix/data/category_learning
          - file: chapters/appendix/data/cars
          - file: chapters/appendix/data/engel
          - file: chapters/appendix/data/stackloss
          - file: chapters/appendix/data/sleep_drugs
          - file: chapters/appendix/data/ships
          - file: chapters/appendix/data/menarche
          - file: chapters/appendix/data/tooth_growth
          - file: chapters/appendix/data/birth_weight
          - file: chapters/appendix/data/school_absence
          - file: chapters/appendix/data/housing
          - file: chapters/appendix/data/titanic
          - file: chapters/appendix/data/prestige
          - file: chapters/appendix/data/air_quality
          - file: chapters/appendix/data/reading_skills
          - file: chapters/appendix/data/cbpp
          - file: chapters/appendix/data/biochemists
          - file: chapters/appendix/data/motorcycle
          - file: chapters/appendix/data/machines
          - file: chapters/appendix/data/oats
          - file: chapters/appendix/data/penicillin
          - file: chapters/appendix/data/verbal_aggression
          - file: chapters/appendix/data/wine
          - file: chapters/appendix/data/reaction_times
          - file: chapters/appendix/data/admissions
          - file: chapters/appendix/data/selenium
          - file: chapters/appendix/data/anorexia
          - file: chapters/appendix/data/chick_weight
          - file: chapters/appendix/data/phosphate
          - file: chapters/appendix/data/smoking
          - file: chapters/appendix/data/lung
          - file: chapters/appendix/data/penguins
          - file: chapters/appendix/data/loans
          - file: chapters/appendix/data/trawls
          - file: chapters/appendix/data/depression
      - file: chapters/appendix/api
      - file: chapters/appendix/messages
      - file: chapters/appendix/calibration
      - file: chapters/appendix/speed
      - file: chapters/appendix/lecturers
      - file: chapters/appendix/bibliography
  - caption: Solutions
    chapters:
      - file: chapters/solutions/index
        sections:
          - file: chapters/solutions/01-models
          - file: chapters/solutions/02-least-squares
          - file: chapters/solutions/03-maximum-likelihood
          - file: chapters/solutions/04-bayesian-regression
          - file: chapters/solutions/05-formulas-and-priors
          - file: chapters/solutions/06-inference
          - file: chapters/solutions/07-comparing-models
          - file: chapters/solutions/08-prediction
          - file: chapters/solutions/09-t-test
          - file: chapters/solutions/10-nominal-predictors
          - file: chapters/solutions/11-several-predictors
          - file: chapters/solutions/12-robust-regression
          - file: chapters/solutions/13-binary-outcomes
          - file: chapters/solutions/14-counts
          - file: chapters/solutions/15-nominal-outcomes
          - file: chapters/solutions/16-ordinal-outcomes
          - file: chapters/solutions/17-mixed-effects
          - file: chapters/solutions/18-cross-validation
          - file: chapters/solutions/19-theory-driven-model
          - file: chapters/solutions/20-your-own-data
          - file: chapters/solutions/21-likelihood-answers
          - file: chapters/solutions/22-effects
          - file: chapters/solutions/23-checking
          - file: chapters/solutions/24-planning
          - file: chapters/solutions/25-positive-and-bounded
          - file: chapters/solutions/26-too-many-zeros
          - file: chapters/solutions/27-curves
          - file: chapters/solutions/28-subjects-and-items
          - file: chapters/solutions/29-mixed-choices-and-counts
          - file: chapters/solutions/30-missing-data
          - file: chapters/solutions/31-change-over-time
          - file: chapters/solutions/32-times-to-an-event
          - file: chapters/solutions/project-1-penguins
          - file: chapters/solutions/project-2-loans
          - file: chapters/solutions/project-3-trawls
          - file: chapters/solutions/project-4-depression
