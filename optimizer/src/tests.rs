use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const DAYS: usize = 8;

/// None if a day is taken under the floor. Less is better.
fn rank(problem: &Problem, picks: &[Option<usize>]) -> Option<(Amount, Amount, Amount)> {
    let taken = || problem.decisions.iter().zip(picks).filter_map(|(it, pick)| Some(&it.choices[(*pick)?]));
    let mut shortfall = 0;
    for (day, &spare) in problem.spare.iter().enumerate() {
        let so_far = taken().flat_map(|it| &it.flows).filter(|(on, _)| *on <= day).map(|(_, cash)| cash);
        let close = spare + so_far.sum::<Amount>();
        if close < spare.min(0) {
            return None;
        }
        shortfall -= close.min(0);
    }
    let gap = problem.goal.map_or(0, |goal| (goal - taken().map(|it| it.progress).sum::<Amount>()).max(0));
    Some((shortfall, gap, -taken().map(|it| it.value).sum::<Amount>()))
}

fn by_brute_force(problem: &Problem) -> Option<(Amount, Amount, Amount)> {
    let mut plans = vec![Vec::new()];
    for decision in &problem.decisions {
        let picks = || [None].into_iter().chain((0..decision.choices.len()).map(Some));
        plans =
            plans.iter().flat_map(|plan| picks().map(move |pick| [&plan[..], &[pick]].concat())).collect();
    }
    plans.iter().filter_map(|picks| rank(problem, picks)).min()
}

fn problem(decisions: std::ops::Range<usize>) -> impl Strategy<Value = Problem> {
    let flows = prop::collection::vec((0..=DAYS, -500..500_i128), 0..3);
    let choice = (-40..90_i128, flows, -50..200_i128).prop_map(|(value, flows, progress)| Choice {
        value,
        flows,
        progress,
    });
    let decision = prop::collection::vec(choice, 0..3).prop_map(|choices| Decision { choices, class: None });
    (
        prop::collection::vec(-300..700_i128, DAYS),
        prop::option::of(0..500_i128),
        prop::collection::vec(decision, decisions),
    )
        .prop_map(|(spare, goal, decisions)| Problem { spare, goal, decisions })
}

/// Paid for a discount on day `early`, or on day `early + 20` as usual, or a week after that at a cost.
fn bill(owed: Amount, early: usize, percent: Amount) -> Decision {
    let (usual, saving) = (early + 20, owed * percent / 100);
    let choices = vec![
        Choice { value: saving, flows: vec![(early, saving - owed), (usual, owed)], progress: 0 },
        Choice { value: -owed / 50, flows: vec![(usual, owed), (usual + 7, -owed)], progress: 0 },
    ];
    Decision { choices, class: Some(Class(early * 10 + percent as usize)) }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_small_problem_is_solved_exactly(problem in problem(0..8)) {
        let solution = solve(&problem);
        prop_assert_eq!(rank(&problem, &solution.picks), by_brute_force(&problem));
        prop_assert_eq!(solution.bound, solution.value);
    }

    #[test]
    fn the_programmes_bound_is_never_beaten(problem in problem(0..8)) {
        let problem = Problem { spare: problem.spare.iter().map(|it| it.abs()).collect(), goal: None, ..problem };
        let groups = Groups::bundles(&problem.decisions, MOST_DECISIONS);
        let model = Model::of(&problem, &groups);
        let mut plan = State::cautious(&model);
        let headroom = by_stages(&mut plan);
        let (_, _, forgone) = rank(&problem, &groups.spread(&model.picks(&plan))).unwrap();
        prop_assert!(forgone - headroom <= by_brute_force(&problem).unwrap().2);
    }

    #[test]
    fn a_large_problem_breaks_no_floor_and_beats_doing_nothing(problem in problem(50..90)) {
        let found = rank(&problem, &solve(&problem).picks);
        prop_assert!(found.is_some() && found <= rank(&problem, &vec![None; problem.decisions.len()]));
    }
}

#[test]
fn the_best_rate_alone_leaves_money_behind() {
    let decisions = vec![bill(60_000, 8, 3), bill(50_000, 8, 2), bill(50_000, 8, 2)];
    let solution = solve(&Problem { spare: vec![100_000; 91], goal: None, decisions });
    assert_eq!((solution.picks, solution.value), (vec![None, Some(0), Some(0)], 2_000));
}

#[test]
fn many_bills_close_a_shortfall_and_come_within_a_hundredth_of_the_bound() {
    for count in [3_000, 12_000] {
        let owed = |at: usize| 10_000 + (at * at * 7_919 % 900_001) as Amount;
        let decisions = (0..count).map(|at| bill(owed(at), at % 40, 1 + at as Amount % 3)).collect();
        let spare = (0..91).map(|day| count as Amount * if day == 45 { -2_000 } else { 60_000 }).collect();
        let problem = Problem { spare, goal: None, decisions };
        let Solution { picks, value, bound } = solve(&problem);
        assert_eq!(rank(&problem, &picks), Some((0, 0, -value)));
        assert!(value > 0 && (value..value + value / 100).contains(&bound), "{value} of {bound}");
    }
}
