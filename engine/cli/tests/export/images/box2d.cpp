// Box2D's shapes and definitions go through images, and then into a simulation.
#include "io_physics.hpp"

#include <cassert>
#include <iostream>
#include <sstream>

namespace {

std::string checkpoint_of(const cxxray::Ref& object) {
    cxxray::Manager manager;
    manager.set_adopts_from_stack(true);
    manager.set_saves_variables(false);
    manager.adopt_reachable(manager.declare(object.type(), "root", object.address()));
    std::ostringstream text;
    assert(manager.write(text));
    return text.str();
}

template <class T>
T& round_trip(T& original) {
    static std::vector<cxxray::Image> images;
    cxxray::Result result = cxxray::save_image(original, "object.image");
    result = result ? images.emplace_back().load_file("object.image") : result;
    std::cerr << result.message();
    assert(result && checkpoint_of(images.back().root()) == checkpoint_of(cxxray::ref(original).most_derived()));
    return *images.back().root<T>();
}

void check_shape(b2Shape& shape) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    for (const b2Shape* copy : {static_cast<const b2Shape*>(&round_trip(shape)), round_trip(fixture).shape}) {
        const b2Transform transform({1, 2}, b2Rot(0.5F));
        const int last = shape.GetChildCount() - 1;
        std::array<b2MassData, 2> masses{};
        std::array<b2AABB, 2> boxes{};
        shape.ComputeMass(&masses[0], 2);
        copy->ComputeMass(&masses[1], 2);
        shape.ComputeAABB(&boxes[0], transform, last);
        copy->ComputeAABB(&boxes[1], transform, last);
        assert(copy != &shape && typeid(*copy) == typeid(shape) && copy->GetChildCount() == last + 1);
        assert(masses[0].mass == masses[1].mass && masses[0].I == masses[1].I);
        assert(boxes[0].lowerBound == boxes[1].lowerBound && boxes[0].upperBound == boxes[1].upperBound);
        assert(copy->TestPoint(transform, {1, 2}) == shape.TestPoint(transform, {1, 2}));
    }
}

template <class... Definitions>
void check_joints() {
    const auto check = [](auto&& joint) {
        joint.collideConnected = true;
        assert(round_trip(joint).type == joint.type && round_trip(joint).collideConnected);
    };
    (check(Definitions()), ...);
}

float height_after_a_fall(const b2BodyDef& body, const b2FixtureDef& fixture, const b2Shape& ground) {
    b2World world({0, -10});
    const b2BodyDef still;
    world.CreateBody(&still)->CreateFixture(&ground, 0);
    b2Body* falling = world.CreateBody(&body);
    falling->CreateFixture(&fixture);
    for (int step = 0; step < 200; ++step) {
        world.Step(1.0F / 60, 8, 3);
    }
    return falling->GetPosition().y;
}

} // namespace

int main() {
    b2CircleShape circle;
    circle.m_radius = 1.5F;
    b2PolygonShape box;
    box.SetAsBox(1, 0.5F);
    b2EdgeShape edge;
    edge.SetTwoSided({-9, 0}, {9, 0});
    b2ChainShape chain;
    const std::array<b2Vec2, 4> corners = {{{9, -1}, {9, 0}, {-9, 0}, {-9, -1}}};
    chain.CreateLoop(corners.data(), corners.size());
    for (b2Shape* shape : std::array<b2Shape*, 4>{&circle, &box, &edge, &chain}) {
        check_shape(*shape);
    }
    check_joints<b2JointDef, b2DistanceJointDef, b2FrictionJointDef, b2GearJointDef, b2MotorJointDef, b2MouseJointDef,
                 b2PrismaticJointDef, b2PulleyJointDef, b2RevoluteJointDef, b2WeldJointDef, b2WheelJointDef>();

    std::array<b2Vec2, 3> knots = {{{0, 0}, {0, 1}, {0, 2}}};
    std::array<float, 3> masses = {0, 1, 2};
    b2RopeDef rope;
    rope.vertices = knots.data();
    rope.masses = masses.data();
    rope.count = 3;
    assert(round_trip(rope).vertices[2] == knots[2] && round_trip(rope).masses[2] == 2);

    b2BodyDef body;
    body.type = b2_dynamicBody;
    body.position.Set(0, 4);
    b2FixtureDef fixture;
    fixture.shape = &box;
    fixture.density = 1;
    const float height = height_after_a_fall(round_trip(body), round_trip(fixture), round_trip(chain));
    assert(height == height_after_a_fall(body, fixture, chain) && height > 0.4F && height < 0.6F);
}
