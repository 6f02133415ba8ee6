"""Fourier transforms, and the ops on their complex results."""

from harness.dsl import PDMODEL, case, legacy_op, paddle, rand

fft = paddle.fft


def parts(z):
    return [paddle.real(z), paddle.imag(z)]


for length in (1, 16, 25, 97):
    case(f"rfft_{length}", lambda x: parts(fft.rfft(x)), rand(3, length))
for norm in ("backward", "ortho", "forward"):
    case(f"ihfft_{norm}", lambda x, n=norm: parts(fft.ihfft(x, axis=0, norm=n)), rand(10, 3))
    case(
        f"ifft_{norm}",
        lambda x, n=norm: paddle.as_real(fft.ifft(paddle.as_complex(x), norm=n)),
        rand(2, 12, 2),
    )
case("fft_of_reals", lambda x: parts(fft.fft(x, n=9)), rand(2, 6, dtype="float64"))
case("rfft2", lambda x: parts(fft.rfft2(x)), rand(2, 6, 7))
case("fftn", lambda x, y: parts(fft.fftn(paddle.complex(x, y))), rand(3, 4, 5), rand(4, 1))
for length in (12, 13):
    case(f"irfft_{length}", lambda x, n=length: fft.irfft(paddle.as_complex(x), n), rand(3, 7, 2))
case("irfft2", lambda x: fft.irfft2(paddle.as_complex(x)), rand(2, 4, 5, 2))
case("hfft", lambda x: fft.hfft(paddle.as_complex(x), axis=0), rand(5, 3, 2))


def polar(x):
    z = paddle.as_complex(x)
    return [paddle.abs(z), paddle.angle(z), paddle.imag(paddle.conj(z))]


def filtered(x, y):
    return fft.irfft(fft.rfft(x) * fft.rfft(y) + fft.rfft(y) - fft.rfft(x))


def moved(x):
    z = paddle.unsqueeze(paddle.as_complex(x), -1)
    z = paddle.transpose(paddle.squeeze(paddle.reshape(z, [1, 3, 0, -1]), 0), [2, 0, 1])
    return parts(paddle.slice(z, [-1], [1], [3]))


def spectrogram(x):
    return paddle.abs(paddle.signal.stft(x, 40, hop_length=16, win_length=30, normalized=True))


def there_and_back(x):
    spectrum = paddle.signal.stft(x, 32, hop_length=8)
    return paddle.signal.istft(spectrum, 32, hop_length=8)


def stft_op(x, window, **attributes):
    z = legacy_op("stft", X=x, Window=window, n_fft=20, hop_length=7, **attributes)
    z.desc.set_dtype(paddle.base.framework.convert_np_dtype_to_dtype_("complex64"))
    return parts(z)


case("polar", polar, rand(4, 5, 2))
case("filtered", filtered, rand(3, 16), rand(16))
case("moved", moved, rand(2, 6, 4, 2))
case("spectrogram", spectrogram, rand(2, 200))
case("spectrogram_of_one", spectrogram, rand(200))
case("there_and_back", there_and_back, rand(2, 128))
case("stft", stft_op, rand(2, 90), rand(20), normalized=True, onesided=True, only=PDMODEL)
