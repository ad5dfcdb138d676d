"""Write shop_forecasts.csv: statsforecast's forecasts of 20 made-up shops' monthly sales.

This needs statsforecast, and not lifelong.
"""

import numpy as np
import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoETS, Naive, SeasonalNaive, Theta, WindowAverage

rng = np.random.default_rng(0)
shops = []
for shop in range(1, 21):
    months = pd.date_range(end="2025-12-01", periods=rng.integers(48, 72), freq="MS")
    season = rng.uniform(0, 0.25) * np.cos(2 * np.pi * months.month / 12)
    trend = np.cumsum(rng.normal(0.003, 0.04, len(months)))
    sales = np.exp(rng.normal(6, 1) + trend + season + rng.normal(0, 0.05, len(months)))
    shops.append(pd.DataFrame({"unique_id": f"shop {shop}", "ds": months, "y": sales}))
history = pd.concat(shops, ignore_index=True)

models = [Naive(), SeasonalNaive(12), WindowAverage(6), Theta(12), AutoETS(12)]
forecaster = StatsForecast(models, freq="MS")
past = forecaster.cross_validation(df=history, h=2, n_windows=18)
future = forecaster.forecast(df=history, h=2)
pd.concat([past, future]).to_csv("shop_forecasts.csv", index=False, float_format="%.1f")
