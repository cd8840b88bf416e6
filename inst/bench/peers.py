"""scikit-learn and BoTorch on a CSV file whose last column is the response.

Usage: python peers.py PEER JOB KERNEL FOLDS FILE...
For each file, writes FILE.out: the seconds taken, then the job's numbers, one to a line.
"""

import sys
import time
import warnings

import numpy as np

warnings.filterwarnings("ignore")


def fit_sklearn(x: np.ndarray, y: np.ndarray, kernel: str):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    low, span = x.min(0), np.maximum(np.ptp(x, axis=0), 1e-12)
    scales = np.ones(x.shape[1])
    shape = kernels.RBF(scales) if kernel == "rbf" else kernels.Matern(scales, nu=2.5)
    covariance = kernels.ConstantKernel() * shape + kernels.WhiteKernel(0.1)
    model = GaussianProcessRegressor(covariance, normalize_y=True).fit((x - low) / span, y)
    return lambda new: model.predict((new - low) / span, return_std=True)


def botorch_model(x: np.ndarray, y: np.ndarray):
    import torch
    from botorch.models import SingleTaskGP
    from botorch.models.transforms import Normalize

    return SingleTaskGP(torch.tensor(x), torch.tensor(y[:, None]), input_transform=Normalize(x.shape[1]))


def fit_botorch(x: np.ndarray, y: np.ndarray, kernel: str):
    import torch
    from botorch.fit import fit_gpytorch_mll
    from gpytorch.mlls import ExactMarginalLogLikelihood

    model = botorch_model(x, y)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))

    def predict(new: np.ndarray):
        with torch.no_grad():
            posterior = model.posterior(torch.tensor(new), observation_noise=True)
            return posterior.mean.numpy()[:, 0], posterior.variance.sqrt().numpy()[:, 0]

    return predict


def refit(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    """Held-out means, then standard deviations."""
    out = np.empty((2, len(y)))
    for fold in range(folds):
        held = np.arange(len(y)) % folds == fold
        out[:, held] = fit(x[~held], y[~held], kernel)(x[held])
    return out.ravel()


def fit_and_predict(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    """Fits the first `folds` rows, and predicts the rest."""
    return np.concatenate(fit(x[:folds], y[:folds], kernel)(x[folds:]))


def batch_loo(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    import torch
    from botorch.cross_validation import batch_cross_validation, gen_loo_cv_folds
    from botorch.models import SingleTaskGP
    from gpytorch.mlls import ExactMarginalLogLikelihood

    cv_folds = gen_loo_cv_folds(torch.tensor(x), torch.tensor(y[:, None]))
    posterior = batch_cross_validation(
        SingleTaskGP, ExactMarginalLogLikelihood, cv_folds, observation_noise=True
    ).posterior
    return torch.cat([posterior.mean, posterior.variance.sqrt()]).detach().numpy().ravel()


def closed_loo(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    import torch
    from botorch.cross_validation import loo_cv

    model = botorch_model(x, y)
    model.covar_module.lengthscale = 1.0
    model.likelihood.noise = 0.01
    with torch.no_grad():
        posterior = loo_cv(model.eval()).posterior
        return torch.cat([posterior.mean, posterior.variance.sqrt()]).numpy().ravel()


def saas(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    """Every draw of each length-scale in turn. `folds` is the seed."""
    import torch
    from botorch.fit import fit_fully_bayesian_model_nuts
    from botorch.models.fully_bayesian import SaasFullyBayesianSingleTaskGP

    scaled = (y - y.mean()) / y.std(ddof=1)
    model = SaasFullyBayesianSingleTaskGP(torch.tensor(x), torch.tensor(scaled[:, None]))
    fit_fully_bayesian_model_nuts(model, thinning=1, disable_progbar=True, seed=folds)
    return model.covar_module.base_kernel.lengthscale.detach().numpy()[:, 0].T.ravel()


def lapack(fit, x: np.ndarray, y: np.ndarray, kernel: str, folds: int):
    """The seconds of dpotrf with dtrtri, and of dgemm, at this size."""
    from scipy.linalg import lapack

    matrix = np.asfortranarray(x @ x.T + np.eye(len(y)))
    work = matrix.copy(order="F")
    start = time.perf_counter()
    lapack.dtrtri(lapack.dpotrf(work, lower=1, overwrite_a=1, clean=0)[0], lower=1, overwrite_c=1)
    middle = time.perf_counter()
    np.matmul(matrix, matrix.copy(order="F"), out=work)
    return np.array([middle - start, time.perf_counter() - middle])


def main(peer: str, job: str, kernel: str, folds: str, *files: str) -> None:
    fit = {"sklearn": fit_sklearn, "botorch": fit_botorch}.get(peer)
    run = {f.__name__: f for f in (refit, fit_and_predict, batch_loo, closed_loo, saas, lapack)}[job]
    if fit is not None:  # imports and first calls are not timed
        fit(np.random.rand(8, 2), np.random.rand(8), kernel)
    for file in files:
        table = np.loadtxt(file, delimiter=",", skiprows=1)
        start = time.perf_counter()
        numbers = run(fit, table[:, :-1], table[:, -1], kernel, int(folds))
        np.savetxt(file + ".out", np.append(time.perf_counter() - start, numbers))


main(*sys.argv[1:])
