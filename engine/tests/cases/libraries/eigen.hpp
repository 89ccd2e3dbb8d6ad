#include <Eigen/Geometry>
#include <vector>

struct RigidBody {
  bool awake; Eigen::Vector3d position; Eigen::Quaterniond attitude; Eigen::Matrix3f inertia;
  Eigen::Isometry3d mount; Eigen::Matrix<double, 6, 6> covariance; Eigen::MatrixXd jacobian;
  std::vector<Eigen::Vector2d> outline;
};
