// A state machine in unstructured control flow, with a constant table.
// ARGUMENTS: Lxi32<4 written:Lxi32
memref.global "private" constant @bonus : memref<4xi32> = dense<[5, -3, 11, 2]>
func.func @run(%codes: memref<?xi32>, %trace: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seed = arith.constant 1 : i32
  %table = memref.get_global @bonus : memref<4xi32>
  %n = memref.dim %codes, %c0 : memref<?xi32>
  cf.br ^test(%c0, %seed : index, i32)
^test(%i: index, %state: i32):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^step, ^done
^step:
  %code = memref.load %codes[%i] : memref<?xi32>
  cf.switch %code : i32, [default: ^look_up, 0: ^next(%seed : i32), 1: ^double]
^double:
  %twice = arith.addi %state, %state : i32
  cf.br ^next(%twice : i32)
^look_up:
  %at = arith.index_cast %code : i32 to index
  %bonus = memref.load %table[%at] : memref<4xi32>
  %raised = arith.addi %state, %bonus : i32
  cf.br ^next(%raised : i32)
^next(%new: i32):
  memref.store %new, %trace[%i] : memref<?xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^test(%j, %new : index, i32)
^done:
  return
}
