// Times the load of an image of 100,000 linked objects against a bare fread, and against cereal's binary archive.
#include "cxxray.hpp"
#include "model.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/vector.hpp>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <random>

namespace {

constexpr std::size_t body_count = 100'000;

void require(bool holds) {
    if (!holds) {
        throw std::runtime_error("a load failed");
    }
}

/// The same data for cereal. It cannot follow raw pointers, so it gets the easier job: links are indices,
/// and classes are numbers in place of its own polymorphism. The loader turns them back.
struct Scene {
    std::vector<std::unique_ptr<Body>> bodies;

    template <class Archive>
    static void values(Archive& archive, Body& body, bool is_vehicle) {
        archive(body.id, body.is_awake, body.mass, body.position);
        if (is_vehicle) {
            archive(static_cast<Vehicle&>(body).cargo);
        }
    }

    template <class Archive>
    void save(Archive& archive) const {
        const auto index_of = [](const Body* body) { return body == nullptr ? -1 : body->id; };
        for (const auto& body : bodies) {
            const bool is_vehicle = dynamic_cast<Vehicle*>(body.get()) != nullptr;
            archive(is_vehicle, index_of(body->next), index_of(body->partner));
            values(archive, *body, is_vehicle);
        }
    }

    template <class Archive>
    void load(Archive& archive) {
        std::vector<std::array<int, 2>> links(body_count);
        bodies.reserve(body_count);
        for (auto& [next, partner] : links) {
            bool is_vehicle = false;
            archive(is_vehicle, next, partner);
            bodies.push_back(is_vehicle ? std::make_unique<Vehicle>() : std::make_unique<Body>());
            values(archive, *bodies.back(), is_vehicle);
        }
        const auto body_at = [&](int index) { return index < 0 ? nullptr : bodies.at(index).get(); };
        for (std::size_t index = 0; index < body_count; ++index) {
            bodies[index]->next = body_at(links[index][0]);
            bodies[index]->partner = body_at(links[index][1]);
        }
    }
};

Scene make_scene(bool has_vehicles) {
    std::mt19937 random(1);
    Scene scene;
    for (std::size_t index = 0; index < body_count; ++index) {
        const bool is_vehicle = has_vehicles && random() % 2 == 0;
        Body& body = *scene.bodies.emplace_back(is_vehicle ? std::make_unique<Vehicle>() : std::make_unique<Body>());
        body.id = static_cast<int>(index);
        body.is_awake = random() % 2 == 0;
        body.mass = static_cast<double>(random() % 100);
    }
    for (std::size_t index = 0; index + 1 < body_count; ++index) {
        scene.bodies[index]->next = scene.bodies[index + 1].get();
        scene.bodies[index]->partner = random() % 4 == 0 ? nullptr : scene.bodies[random() % body_count].get();
    }
    return scene;
}

double digest(const Body* first) {
    double sum = 0;
    for (const Body* body = first; body != nullptr; body = body->next) {
        sum += body->weight() + (body->partner == nullptr ? 0 : body->partner->id);
    }
    return sum;
}

/// The processor time of `load` in milliseconds. Checking and freeing what it returns is not counted.
template <class Load, class Check>
double time_of(Load load, Check check) {
    const std::clock_t start = std::clock();
    const auto loaded = load();
    const std::clock_t end = std::clock();
    require(check(loaded));
    return 1000.0 * static_cast<double>(end - start) / CLOCKS_PER_SEC;
}

double median(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

void compare(const char* title, const Scene& scene, const std::string& folder) {
    const std::string image_path = folder + "/bodies.image";
    const std::string archive_path = folder + "/bodies.cereal";
    require(cxxray::save_image(*scene.bodies.front(), image_path));
    {
        std::ofstream file(archive_path, std::ios::binary);
        cereal::BinaryOutputArchive{file}(scene);
    }
    const auto size = static_cast<std::size_t>(std::ifstream(image_path, std::ios::binary | std::ios::ate).tellg());
    const double expected = digest(scene.bodies.front().get());

    const auto read_bare = [&] {
        std::unique_ptr<char[]> bytes(new char[size]);
        std::FILE* file = std::fopen(image_path.c_str(), "rb");
        require(file != nullptr && std::fread(bytes.get(), 1, size, file) == size && std::fclose(file) == 0);
        return bytes;
    };
    const auto time_image = [&](cxxray::Checks checks) {
        const auto load = [&] {
            cxxray::Image image;
            require(image.load_file(image_path, checks));
            return image;
        };
        return time_of(load, [&](const cxxray::Image& image) { return digest(image.root<Body>()) == expected; });
    };
    const auto read_archive = [&] {
        std::ifstream file(archive_path, std::ios::binary);
        Scene copy;
        cereal::BinaryInputArchive{file}(copy);
        return copy;
    };
    const std::array<std::function<double()>, 4> contenders = {
        [&] { return time_of(read_bare, [](const auto& bytes) { return bytes[1] == 'c'; }); },
        [&] { return time_image(cxxray::Checks::all); },
        [&] { return time_image(cxxray::Checks::trusting); },
        [&] {
            return time_of(read_archive, [&](const Scene& copy) { return digest(copy.bodies[0].get()) == expected; });
        },
    };
    // They take turns, so that noise hits them alike. Each first runs untimed, to tidy the heap after the one before.
    std::array<std::vector<double>, contenders.size()> samples;
    for (std::size_t turn = 0; turn < 21 * contenders.size(); ++turn) {
        contenders[turn % contenders.size()]();
        samples[turn % contenders.size()].push_back(contenders[turn % contenders.size()]());
    }
    const double bare = median(samples[0]);
    const double checked = median(samples[1]);
    const double archive = median(samples[3]);
    std::cout << std::fixed << std::setprecision(2) << title << ", " << size << " bytes: fread " << bare
              << " ms, checked load " << checked << " ms, trusting load " << median(samples[2]) << " ms, cereal "
              << archive << " ms\n  checked load / fread: " << checked / bare
              << "\n  cereal / checked load: " << archive / checked << '\n';
}

} // namespace

/// The argument is a folder for the files.
int main(int count, char** arguments) {
    const std::string folder = count > 1 ? arguments[1] : ".";
    compare("one class", make_scene(false), folder);
    compare("two classes, mixed at random", make_scene(true), folder);
}
