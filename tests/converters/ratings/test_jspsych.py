"""The `jspsych` format."""

from support import ratings


def test_read_detects_format_and_counts_excluded_rows():
    ratings.assert_sample_is_detected_with_exclusions("jspsych")


def read_trials(directory, trial_type, trials):
    rows = "".join(f"{stimulus},{response},{trial_type},0,1,a\n" for stimulus, response in trials)
    header = "stimulus,response,trial_type,trial_index,time_elapsed,subject\n"
    return ratings.read_ratings(ratings.write_table(directory, header + rows))


def test_read_excludes_instruction_screen_but_not_first_button(tmp_path):
    trials = [("<p>Welcome</p>", 0), ("Owls hunt.", 0), ("Welcome home.", 3)]
    expected = {("Owls hunt.", "a", 0), ("Welcome home.", "a", 3)}
    assert read_trials(tmp_path, "html-button-response", trials) == expected


def test_read_excludes_practice_stage(tmp_path):
    header = "stimulus,response,trial_stage,trial_type,trial_index,time_elapsed,subject\n"
    rows = "A,1,practice,html-slider-response,0,1,a\nB,2,main,html-slider-response,1,2,a\n"
    assert ratings.read_ratings(ratings.write_table(tmp_path, header + rows)) == {("B", "a", 2)}


def test_read_takes_null_as_missed_response(tmp_path):
    trials = [("Owls hunt.", "f"), ("Rain falls.", "null")]
    assert read_trials(tmp_path, "html-keyboard-response", trials) == {("Owls hunt.", "a", "f")}


def test_read_detects_item_among_trials_with_a_response(tmp_path):
    trials = [("+", "null"), ("Owls hunt.", "f"), ("+", "null"), ("+", "null"), ("Rain falls.", "j")]
    trials += [("+", "null")] * 4
    expected = {("Owls hunt.", "a", "f"), ("Rain falls.", "a", "j")}
    assert read_trials(tmp_path, "html-keyboard-response", trials) == expected


def test_read_separates_runs_of_merged_file_and_excludes_instruction_phase(tmp_path):
    rows = [
        f"{stimulus},{phase},{response},html-button-response,{index},1\n"
        for rating in (1, 2)
        for index, (stimulus, phase, response) in enumerate(
            [
                ("Welcome", "intro", 0),
                ("Meet Tom.", "intro", 0),
                ("Owls", "main", rating),
                ("Rain", "main", 0),
            ]
        )
    ]
    header = "stimulus,test_part,response,trial_type,trial_index,time_elapsed\n"
    expected = {("Owls", "run-1", 1), ("Owls", "run-2", 2), ("Rain", "run-1", 0), ("Rain", "run-2", 0)}
    assert ratings.read_ratings(ratings.write_table(tmp_path, header + "".join(rows))) == expected
