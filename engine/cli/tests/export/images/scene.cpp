// Loads the image of scene.chkpnt, checks it and saves it again. If it is refused, this prints why.
#include "io_scene.hpp"

#include <cassert>
#include <iostream>

int main(int /*count*/, char** arguments) {
    cxxray::Image image;
    if (const cxxray::Result result = image.load_file(arguments[1]); !result) {
        std::cout << result.message();
        return 0;
    }
    Scene& scene = *image.root<Scene>();
    assert(scene.is_lit && scene.level == 21 && scene.tilt == -3 && scene.mood == Mood::stormy);
    assert(scene.frame == -70000 && scene.ticks == 9007199254740993 && scene.scale == 1.5L);
    assert(scene.title == std::string("dawn") && scene.next == &scene && scene.note == L"λ");
    assert(scene.path[1].x == 7 && scene.path_end == scene.path + scene.count);
    assert(scene.focus->area() == 9 && scene.focus->layer == 2);
    assert(dynamic_cast<Named&>(*scene.focus).name == "a square with a name of some length");
    assert(scene.shapes[1].get() == scene.focus && scene.shapes[0].use_count() == 2);
    assert(scene.watched == &scene.marks.at("start").at(1).y && *scene.watched == 0.5F);

    cxxray::Manager manager;
    cxxray::ImageAgent agent;
    manager.set_agent(&agent);
    assert(manager.restore_file(arguments[1]) && manager.write_file("saved.image"));
    std::cout << "loaded with pointers of " << sizeof(void*) << " bytes";
}
