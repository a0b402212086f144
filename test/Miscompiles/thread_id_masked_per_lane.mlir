// Each of 128 threads masks its id with a mask of its own whose low six bits are zero, and uses the
// result as an index.
memref.global "private" constant @a_values : memref<128xi32> = dense<[0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]>
memref.global "private" constant @t_values : memref<129xi32> = dense<[1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014, 1015, 1016, 1017, 1018, 1019, 1020, 1021, 1022, 1023, 1024, 1025, 1026, 1027, 1028, 1029, 1030, 1031, 1032, 1033, 1034, 1035, 1036, 1037, 1038, 1039, 1040, 1041, 1042, 1043, 1044, 1045, 1046, 1047, 1048, 1049, 1050, 1051, 1052, 1053, 1054, 1055, 1056, 1057, 1058, 1059, 1060, 1061, 1062, 1063, 1064, 1065, 1066, 1067, 1068, 1069, 1070, 1071, 1072, 1073, 1074, 1075, 1076, 1077, 1078, 1079, 1080, 1081, 1082, 1083, 1084, 1085, 1086, 1087, 1088, 1089, 1090, 1091, 1092, 1093, 1094, 1095, 1096, 1097, 1098, 1099, 1100, 1101, 1102, 1103, 1104, 1105, 1106, 1107, 1108, 1109, 1110, 1111, 1112, 1113, 1114, 1115, 1116, 1117, 1118, 1119, 1120, 1121, 1122, 1123, 1124, 1125, 1126, 1127, 1128]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 128 : index
  %threads = arith.constant 128 : index
  %a_host = memref.get_global @a_values : memref<128xi32>
  %a_all = gpu.alloc () : memref<128xi32>
  gpu.memcpy %a_all, %a_host : memref<128xi32>, memref<128xi32>
  %t_host = memref.get_global @t_values : memref<129xi32>
  %t_all = gpu.alloc () : memref<129xi32>
  gpu.memcpy %t_all, %t_host : memref<129xi32>, memref<129xi32>
  %out = gpu.alloc host_shared () : memref<128xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<128xi32>
    %id = arith.index_cast %tx : index to i32
    %six = arith.constant 6 : i32
    %mask = arith.shli %a, %six : i32
    %base = arith.andi %id, %mask : i32
    %odd = arith.constant 3 : i32
    %go = arith.cmpi ne, %a, %odd : i32
    %r = scf.if %go -> i32 {
      %at = arith.index_castui %base : i32 to index
      %v = memref.load %t_all[%at] : memref<129xi32>
      scf.yield %v : i32
    } else {
      scf.yield %base : i32
    }
    memref.store %r, %out[%tx] : memref<128xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<128xi32>
    vector.print %got : i32
  }
  return
}
