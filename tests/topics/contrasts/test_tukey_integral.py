import warnings

import numpy as np
import pytest
from scipy import stats

from labkit.topics.contrasts.multiplicity import tukey_p


# From R's ptukey(q, means, df, lower.tail = FALSE), at values where scipy warns about its integral.
@pytest.mark.parametrize(
    ("q", "means", "df", "expected"),
    [(0.603, 20, 9569, 0.999999999994336), (0.017, 6, 6087, 0.999999999964863)],
)
def test_nearly_equal_means_in_a_large_sample_give_rs_p_without_a_warning(q, means, df, expected):
    t = np.array([q / np.sqrt(2)])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert tukey_p(t, 2 * stats.t.sf(t, df), means, df) == pytest.approx([expected], abs=1e-11)
