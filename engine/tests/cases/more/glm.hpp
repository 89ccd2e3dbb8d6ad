#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

struct Camera {
    bool is_active;
    glm::vec3 position;
    glm::dquat attitude;
    glm::mat4 projection;
    glm::u8vec4 tint;
};
