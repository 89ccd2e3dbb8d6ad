//! Trick's files as Trick writes them, and its old units.

use super::check;

#[test]
fn old_and_everyday_units() {
    let gauge = |statement, expected| (format!("Gauges g ;\ng.{statement} ;\n"), expected);
    check(&[
        gauge("heat {K} = 273.15", Some("g.heat = 0")),
        gauge("heat {F} = -459.67", Some("g.heat = -273.15")),
        gauge("heat {R} = 0", Some("g.heat = -273.15")),
        gauge("heat {coulomb} = 1", None),
        gauge("rate {rad/min} = 120", Some("g.rate = 2")),
        gauge("angle {rev} = 1", Some("g.angle = 360")),
        gauge("angle {am} = 60", Some("g.angle = 1")),
        gauge("length {n.m.} = 1", Some("g.length = 1852")),
        gauge("thrust {lbf} = 1", Some("g.thrust = 16")),
        gauge("thrust {kg} = 1", None),
        gauge("energy {MJ} = 3.6", Some("g.energy = 1")),
        gauge("charge {Ah} = 2", Some("g.charge = 2000")),
        gauge("charge {mC} = 3600", Some("g.charge = 1")),
        gauge("pull {km·s⁻²} = 1", Some("g.pull = 1000")),
        gauge("pull {m/s³} = 1", None),
        gauge("pull {ft/s2} = -inf", Some("g.pull = -inf")),
    ]);
}

#[test]
fn a_hidden_member_is_named_through_its_classes() {
    let ferry = |statement, expected| (format!("ship::Ferry f;\nf.{statement};\n"), expected);
    check(&[
        ferry("Ferry::Deck::id = 2", Some("f.ship::Deck::id = 2")),
        ferry("Ferry::Deck::Hull::id = 3", Some("f.ship::Hull::id = 3")),
        ferry("ship::Ferry::ship::Hull::id = 4", Some("f.ship::Hull::id = 4")),
        ferry("Hull::Deck::id = 5", None),
    ]);
}

#[test]
fn addresses_and_containers_in_pairs() {
    let rack = |text, expected| (format!("Rack r; double grid[2][3]; Cell* row[2];\n{text}\n"), expected);
    check(&[
        rack("r.cursor = &grid[1];", Some("r.cursor = &grid[0][1]")),
        rack("r.cursor = &grid[5];", Some("r.cursor = &grid[1][2]")),
        rack("r.cursor = &grid[1][0];", Some("r.cursor = &grid[1][0]")),
        rack("r.cursor = &grid[7];", None),
        rack("r.cells = &row[1].first;", Some("r.cells = &row[1]")),
        rack("r.cells = &row[1].second;", None),
        rack(
            "int r_burst_first[1]; std::string r_burst_second[1]; int r_burst_second_inner[2];\nclear_all_vars();\n\
             r_burst_second = {\"inner\"}; r_burst_second_inner = {3, 4};",
            Some("r.burst.second[1] = 4"),
        ),
    ]);
}

#[test]
fn tricks_clear_leaves_what_trick_never_saves() {
    let cleared = |command, expected| (format!("Cargo c ;\n{command};\n"), Some(expected));
    check(&[
        cleared("clear_all_vars()", "c.leg = 0"),
        cleared("clear_all_vars()", "RESIZE_STL c.stops = 0"),
        cleared("clear_all_vars()", "c.berth[0] = 3"),
        cleared("CLEAR_ALL_VARS", "RESIZE_STL c.berth = 0"),
    ]);
}
