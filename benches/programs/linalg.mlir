// Three functions of kernels.mg, as someone would write them in linalg.
#cell = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @saxpy(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %scale = arith.constant 2.5 : f32
  %result = linalg.generic {indexing_maps = [#cell, #cell], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %scaled = arith.mulf %scale, %x : f32
    %sum = arith.addf %scaled, %y : f32
    linalg.yield %sum : f32
  } -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

func.func @matmul(%a: tensor<?x?xf64>, %b: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %rows = tensor.dim %a, %c0 : tensor<?x?xf64>
  %columns = tensor.dim %b, %c1 : tensor<?x?xf64>
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf64>
  %zeros = linalg.fill ins(%zero : f64) outs(%empty : tensor<?x?xf64>) -> tensor<?x?xf64>
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf64>, tensor<?x?xf64>) outs(%zeros : tensor<?x?xf64>) -> tensor<?x?xf64>
  return %product : tensor<?x?xf64>
}

func.func @softmax(%a: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %lowest = arith.constant 0xFFF0000000000000 : f64
  %rows = tensor.dim %a, %c0 : tensor<?x?xf64>
  %columns = tensor.dim %a, %c1 : tensor<?x?xf64>
  %vector = tensor.empty(%rows) : tensor<?xf64>
  %matrix = tensor.empty(%rows, %columns) : tensor<?x?xf64>

  %lows = linalg.fill ins(%lowest : f64) outs(%vector : tensor<?xf64>) -> tensor<?xf64>
  %maxima = linalg.reduce { arith.maximumf } ins(%a : tensor<?x?xf64>) outs(%lows : tensor<?xf64>) dimensions = [1]
  %weights = linalg.generic {indexing_maps = [#cell, #row, #cell], iterator_types = ["parallel", "parallel"]}
      ins(%a, %maxima : tensor<?x?xf64>, tensor<?xf64>) outs(%matrix : tensor<?x?xf64>) {
  ^bb0(%x: f64, %maximum: f64, %unused: f64):
    %below = arith.subf %x, %maximum : f64
    %weight = math.exp %below : f64
    linalg.yield %weight : f64
  } -> tensor<?x?xf64>

  %zeros = linalg.fill ins(%zero : f64) outs(%vector : tensor<?xf64>) -> tensor<?xf64>
  %sums = linalg.reduce { arith.addf } ins(%weights : tensor<?x?xf64>) outs(%zeros : tensor<?xf64>) dimensions = [1]
  %result = linalg.generic {indexing_maps = [#cell, #row, #cell], iterator_types = ["parallel", "parallel"]}
      ins(%weights, %sums : tensor<?x?xf64>, tensor<?xf64>) outs(%matrix : tensor<?x?xf64>) {
  ^bb0(%weight: f64, %sum: f64, %unused: f64):
    %share = arith.divf %weight, %sum : f64
    linalg.yield %share : f64
  } -> tensor<?x?xf64>
  return %result : tensor<?x?xf64>
}
