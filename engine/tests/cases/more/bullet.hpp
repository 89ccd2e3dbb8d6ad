#include <btBulletDynamicsCommon.h>
