# Matrices of values in [-3, 3) that use all their digits, for the tests beside this folder to save as `.npy`.
def unit(scale: f64) = {
  let digit = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  let index = reshape(reshape(digit, 10, 1, 1) * 100 + reshape(digit, 10, 1) * 10 + digit, 1000)
  let place = reshape(index[:67], 67, 1) * 1000 + index[:531] + 1
  let spun = sqrt(place) * scale
  let fraction = spun - floor(spun)
  fraction * 5.999999 - 2.9999999
}
def doubles() = (unit(1234.567), unit(7654.321))
def floats() = (f32(unit(1234.567)), f32(unit(7654.321)))
