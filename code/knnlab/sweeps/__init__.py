"""Cross-validate many settings of a model, sharing the work that they have in common."""

from knnlab.sweeps.over_k import sweep_k as sweep_k
from knnlab.sweeps.over_svm import sweep_svm as sweep_svm
