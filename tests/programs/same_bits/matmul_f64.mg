# Packed, skinny and small products of f64, whose register tiles differ from machine to machine.
# RUN: mgcc --jit %S/inputs/noise.mg -e doubles --save a.npy --save b.npy
# CALL: -e products a.npy b.npy
def products(a: tensor[?x?, f64], b: tensor[?x?, f64]) = (
  relu(a @ transpose(b[:37, :]) + 1), transpose(a[:, :29]) @ b[:, :101],
  a @ transpose(b[:1, :]), a[:1, :67] @ b, a[:2, :3] @ b[:3, :2]
)
