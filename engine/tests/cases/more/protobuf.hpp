#include <google/protobuf/struct.pb.h>
