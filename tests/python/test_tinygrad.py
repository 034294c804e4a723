"""tinygrad's Metal renderer on sprue, against NumPy."""

import math

import ml_dtypes
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from tinygrad import Context, Device, Tensor, dtypes, nn

import sprue.tinygrad

random = np.random.default_rng(0)
A, B = random.uniform(-2, 2, (2, 12, 20)).astype(np.float32)
POSITIVE = np.abs(A) + 0.1
SMALL = A / 2.1
M, N = random.integers(-100, 100, (2, 12, 20), np.int32)
DIVISOR = np.abs(N) + 1
P, Q = A > 0, B > 0
IMAGE = random.uniform(-1, 1, (2, 3, 8, 8)).astype(np.float32)
FILTER = random.uniform(-1, 1, (4, 3, 3, 3)).astype(np.float32)
LONG = random.uniform(0, 1, 20000).astype(np.float32)
INDICES = random.integers(0, 12, (5, 20), np.int32)


@pytest.fixture(autouse=True)
def on_metal():
    with Context(DEV="METAL", PARALLEL=0, CACHELEVEL=0):
        assert isinstance(Device.default, sprue.tinygrad.MetalDevice)
        yield


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def convolve(images, filters):
    windows = sliding_window_view(images, filters.shape[2:], (2, 3))
    return np.einsum("ncyxij,fcij->nfyx", windows, filters)


def tiles(images):
    count, channels, height, width = images.shape
    return images.reshape(count, channels, height // 2, 2, width // 2, 2)


def method(name, reference, *inputs, **options):
    """Tensor.name(*inputs, **options) is reference(*inputs)."""
    return pytest.param(
        lambda first, *rest: getattr(first, name)(*rest, **options), reference, inputs, id=name
    )


def alike(name, operation, *inputs):
    """Spelt the same for tensors and arrays."""
    return pytest.param(operation, operation, inputs, id=name)


def named_alike(names, *inputs):
    """Each is a method of Tensor and a function of NumPy."""
    return [method(name, getattr(np, name), *inputs) for name in names.split()]


OPERATIONS = [
    *named_alike("abs sign exp exp2 sin cos tan atan sinh cosh tanh asinh ceil floor trunc", A),
    *named_alike("round square", A * 3),
    *named_alike("isnan isinf isfinite", np.array([1, np.nan, np.inf, -np.inf], np.float32)),
    *named_alike("log log2 log10 sqrt reciprocal", POSITIVE),
    *named_alike("asin acos atanh", SMALL),
    *named_alike("maximum minimum copysign logaddexp", A, B),
    *named_alike("sum max min mean argmax argmin", A),
    *named_alike("triu tril", A),
    method("acosh", np.acosh, POSITIVE + 1),
    method("rsqrt", lambda x: x**-0.5, POSITIVE),
    method("erf", np.vectorize(math.erf), A),
    method("sigmoid", sigmoid, A),
    method("relu", lambda x: np.maximum(x, 0), A),
    method("relu6", lambda x: x.clip(0, 6), A * 5),
    method("leaky_relu", lambda x: np.where(x > 0, x, x / 100), A),
    method("elu", lambda x: np.where(x > 0, x, np.expm1(x)), A),
    method("silu", lambda x: x * sigmoid(x), A),
    method("quick_gelu", lambda x: x * sigmoid(1.702 * x), A),
    method("softplus", lambda x: np.logaddexp(x, 0), A),
    method("softsign", lambda x: x / (1 + abs(x)), A),
    method("mish", lambda x: x * np.tanh(np.logaddexp(x, 0)), A),
    method("hardswish", lambda x: x * (x + 3).clip(0, 6) / 6, A),
    method("where", np.where, P, A, B),
    method("lerp", lambda x, y, t: x + (y - x) * t, A, B, SMALL),
    alike("negate", lambda x: -x, A),
    alike("add", lambda x, y: x + y, A, B),
    alike("subtract", lambda x, y: x - y, A, B),
    alike("multiply", lambda x, y: x * y, A, B),
    alike("divide", lambda x, y: x / y, B, POSITIVE),
    alike("power", lambda x, y: x**y, POSITIVE, B),
    alike("broadcast", lambda x, y: x[:, :1] * y[:1], A, B),
    alike("clip", lambda x: x.clip(-1, 0.5), A),
    alike("less", lambda x, y: x < y, A, B),
    alike("at_least", lambda x, y: x >= y, M, N),
    alike("equal", lambda x, y: x % 3 == y % 3, M, N),
    alike("floor_divide", lambda x, y: x // y, M, DIVISOR),
    alike("remainder", lambda x, y: x % y, M, DIVISOR),
    alike("and", lambda x, y: x & y, M, N),
    alike("or", lambda x, y: x | y, P, Q),
    alike("xor", lambda x, y: x ^ y, M, N),
    alike("not", lambda x: ~x, M),
    alike("shift_left", lambda x: x << 27, DIVISOR.astype(np.uint32)),
    alike("shift_right", lambda x: x >> 2, DIVISOR.astype(np.uint32)),
    alike("wrap_bytes", lambda x, y: x * y, M.astype(np.uint8), N.astype(np.uint8)),
    alike("long_product", lambda x, y: x * y, M.astype(np.int64) << 33, N.astype(np.int64)),
    alike("half_product", lambda x, y: x * y, A.astype(np.float16), B.astype(np.float16)),
    method("int", lambda x: x.astype(np.int32), A * 50),
    method("half", lambda x: x.astype(np.float16), A),
    method("float", lambda x: x.astype(np.float32), M),
    method("bool", lambda x: x != 0, M % 2),
    method("bitcast", lambda x: x.view(np.uint32), A, dtype=dtypes.uint32),
    alike("sum_of_many", lambda x: x.sum(), LONG),
    alike("sum_of_columns", lambda x: x.sum(0), M),
    alike("max_of_rows", lambda x: x.reshape(4, -1).max(1), LONG),
    alike("prod", lambda x: x.prod(1), POSITIVE),
    alike("any", lambda x: x.any(0), A > 1.8),
    alike("all", lambda x: x.all(0), A < 1.8),
    alike("cumsum", lambda x: x.cumsum(0), LONG[:1000]),
    alike("cumprod", lambda x: x.cumprod(0), POSITIVE),
    method("var", lambda x: x.var(ddof=1), A),
    method("std", lambda x: x.std(1, ddof=1), A, axis=1),
    method("softmax", softmax, A),
    method("log_softmax", lambda x: np.log(softmax(x)), A),
    method("logsumexp", lambda x: np.log(np.exp(x).sum(1)), A, axis=1),
    method("layernorm", lambda x: ((x.T - x.mean(1)) / np.sqrt(x.var(1) + 1e-5)).T, A),
    method("argsort", np.argsort, A[0, :8]),
    alike("transpose", lambda x: x.T, A),
    alike("slice", lambda x: x[1:9:3, ::-2], A),
    alike("index", lambda x, i: x[i], A, INDICES),
    alike("matmul", lambda x, y: x @ y.T, A, B),
    alike("matvec", lambda x, y: x.reshape(100, 200) @ y[:200], LONG, LONG),
    method("permute", lambda x: x.transpose(2, 0, 3, 1), IMAGE, order=(2, 0, 3, 1)),
    method("flip", lambda x: x[::-1], A, axis=0),
    method("roll", lambda x: np.roll(x, 3, 1), A, shifts=3, dims=1),
    method("pad", lambda x: np.pad(x, ((1, 2), (3, 0))), A, padding=((1, 2), (3, 0))),
    method("repeat", lambda x: np.tile(x, (2, 3)), A, repeats=(2, 3)),
    method("cat", lambda x, y: np.concatenate([x, y]), A, B),
    method("stack", lambda x, y: np.stack([x, y]), A, B),
    method("one_hot", lambda x: np.eye(12, dtype=np.int32)[x], INDICES, num_classes=12),
    method("conv2d", convolve, IMAGE, FILTER),
    method("max_pool2d", lambda x: tiles(x).max((3, 5)), IMAGE),
    method("avg_pool2d", lambda x: tiles(x).mean((3, 5)), IMAGE),
    method(
        "scaled_dot_product_attention", lambda q, k, v: softmax(q @ k.T / 20**0.5) @ v, A, B, SMALL
    ),
]


@pytest.mark.parametrize("operation, reference, inputs", OPERATIONS)
def test_operation(operation, reference, inputs):
    result, expected = operation(*map(Tensor, inputs)).numpy(), np.asarray(reference(*inputs))
    assert result.shape == expected.shape
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-5, equal_nan=False)
    else:
        np.testing.assert_array_equal(result, expected)


@pytest.mark.parametrize(
    "name, dtype", [("float", np.float32), ("half", np.float16), ("bfloat", ml_dtypes.bfloat16)]
)
def test_matrix_products_use_simdgroup_matrix(name, dtype, monkeypatch):
    sources = []
    compile = sprue.compile
    monkeypatch.setattr(
        sprue, "compile", lambda source, **rest: sources.append(source) or compile(source, **rest)
    )
    left, right = (
        random.uniform(-1, 1, shape).astype(dtype).astype(np.float32)
        for shape in [(64, 48), (48, 96)]
    )
    narrow = {"float": dtypes.float, "half": dtypes.half, "bfloat": dtypes.bfloat16}[name]
    x, y = (Tensor(matrix).cast(narrow).contiguous().realize() for matrix in (left, right))

    np.testing.assert_allclose(x.matmul(y, dtype=dtypes.float).numpy(), left @ right, atol=1e-4)
    assert f"simdgroup_{name}8x8" in sources[-1]
    assert "simdgroup_multiply_accumulate" in sources[-1]


def train_with_numpy(images, labels, filters, weights, rate):
    """Convolution, ReLU, 2 by 2 max pooling, a dense layer and cross-entropy."""
    active = np.maximum(convolve(images, filters), 0)
    pooled = tiles(active).max((3, 5), keepdims=True)
    features = pooled.reshape(len(images), -1)
    chances, wanted = softmax(features @ weights), np.eye(weights.shape[1])[labels]
    loss = -np.log((chances * wanted).sum(1)).mean()

    to_scores = (chances - wanted) / len(images)
    to_pooled = (to_scores @ weights.T).reshape(pooled.shape)
    to_active = (to_pooled * (tiles(active) == pooled)).reshape(active.shape) * (active > 0)
    windows = sliding_window_view(images, filters.shape[2:], (2, 3))
    to_filters = np.einsum("ncyxij,nfyx->fcij", windows, to_active)
    return loss, filters - rate * to_filters, weights - rate * features.T @ to_scores


def test_a_training_step():
    images, filters, weights = (
        random.normal(0, 0.3, shape).astype(np.float32)
        for shape in [(16, 3, 10, 10), (8, 3, 3, 3), (128, 10)]
    )
    labels = random.integers(0, 10, 16, np.int32)
    expected = train_with_numpy(images, labels, filters, weights, rate=0.5)

    parameters = [Tensor(filters.copy()), Tensor(weights.copy())]
    optimizer = nn.optim.SGD(parameters, lr=0.5)
    with Context(TRAINING=1, PARALLEL=1):  # rendered in a worker process
        features = Tensor(images).conv2d(parameters[0]).relu().max_pool2d().flatten(1)
        loss = (features @ parameters[1]).sparse_categorical_crossentropy(Tensor(labels))
        optimizer.zero_grad()
        loss.backward()
        loss.realize(*optimizer.schedule_step())

    for result, wanted in zip([loss, *parameters], expected, strict=True):
        np.testing.assert_allclose(result.numpy(), wanted, rtol=1e-4, atol=1e-5)
