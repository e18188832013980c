"""Writes the pictures and arrays in this folder, and what torchvision makes of the pictures."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from torchvision import transforms

HERE = Path(__file__).parent
ORIENTATION = 0x112


def write_pictures(folder: Path) -> None:
    random = np.random.default_rng(1)

    def noise(mode: str, width: int = 12, height: int = 9) -> Image.Image:
        return Image.frombytes(mode, (width, height), random.bytes(width * height * len(mode)))

    def save(picture: Image.Image, name: str, **options: object) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(folder / name, **options)

    for mode in ("L", "LA", "RGB", "RGBA"):
        save(noise(mode, 8 + 3 * len(mode)), f"png/{mode.lower()}.png")
    save(noise("L").convert("1"), "png/bits.png")
    save(noise("RGB").quantize(16), "png/palette.png", transparency=3)
    save(Image.fromarray(random.integers(0, 65536, (9, 12), dtype=np.uint16)), "png/deep.png")
    for mode in ("L", "RGB", "CMYK"):
        save(noise(mode, 10, 15), f"jpeg/{mode.lower()}.jpg", optimize=True)
    save(noise("RGB"), "jpeg/progressive.JPEG", progressive=True)
    save(noise("RGB"), "jpeg/misnamed.png", format="JPEG", optimize=True)
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.endian = "<>"[orientation % 2]
        exif[ORIENTATION] = orientation
        save(
            noise("L"),
            f"7/turned{orientation}.{'png' if orientation == 8 else 'jpg'}",
            exif=exif,
            optimize=True,
        )


def on_white(file: Path) -> Image.Image:
    picture = ImageOps.exif_transpose(Image.open(file))
    if picture.mode == "I;16":
        picture = Image.fromarray((np.asarray(picture) / 257).round().astype(np.uint8))
    return Image.alpha_composite(
        Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
    ).convert("RGB")


def write_arrays() -> None:
    numbers = np.arange(12).reshape(3, 2, 2)
    for name, dtype in {"half": "<f2", "big_endian": ">f8", "wide": "<u2", "long": "<i8"}.items():
        np.save(HERE / f"{name}.npy", numbers.astype(dtype))
    np.save(HERE / "fortran.npy", np.asfortranarray(numbers.astype("<f4")))
    np.save(HERE / "objects.npy", np.array([{}], dtype=object))


def main() -> None:
    write_pictures(HERE / "pictures")
    pictures = [on_white(file) for file in sorted((HERE / "pictures").glob("*/*"), key=str)]
    stretch = transforms.Resize((5, 6))
    centre = transforms.Compose(
        [transforms.Grayscale(), transforms.Resize(7), transforms.CenterCrop((4, 6))]
    )
    np.save(
        HERE / "stretched.npy", np.stack([np.asarray(stretch(picture)) for picture in pictures])
    )
    np.save(
        HERE / "centres.npy", np.stack([np.asarray(centre(picture))[None] for picture in pictures])
    )
    write_arrays()


if __name__ == "__main__":
    main()
