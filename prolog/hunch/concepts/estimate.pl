:- module(hunch_concepts_estimate,
          [ scene_marginal/3,           % +Goal, -Probability, +Options
            with_estimate/4             % +Goal, +Options, -Estimate, :Use
          ]).

/** <module> Marginals under the rules of a goal's scene
*/

:- use_module('../core').
:- use_module('../context', [unpack/2]).
:- use_module('../markov/inference', [check_options/2, report_methods/2]).
:- use_module('../question', [plain_question/5]).
:- use_module(compile).
:- use_module(exact).
:- use_module(scene).
:- autoload('../neural', [estimate_new/5]).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/3]).
:- autoload(library(solution_sequences), [limit/2]).

:- meta_predicate with_estimate(+, +, -, 0).

% Each further ground rule may double the circuit.
most_exact_rules(300).

%!  scene_marginal(+Goal, -Probability:float, +Options:list) is nondet.

scene_marginal(Goal, Probability, Options) :-
    check_options(Options, [method-oneof([auto, exact, mean_field]), iterations-positive_integer, without-ground]),
    option(method(Asked), Options, auto),
    scene_rules(Compiled),
    rule_set(Compiled, _),
    (   ( Asked == exact ; Asked \== mean_field, is_small(Compiled, Goal) ),
        catch(exact_answers(Goal, Options, Answers),
              error(resource_error(Limit), Context),
              ( Asked == exact, throw(error(resource_error(Limit), Context)) ))
    ->  Method = exact
    ;   with_estimate(Goal, Options, Estimate, estimated_answers(Estimate, Answers, Converged)),
        Method = mean_field,
        report_methods(Asked, [mean_field-Converged])
    ),
    ( var(Asked) -> Asked = Method ; true ),
    term_variables(Goal, Variables),
    (   Answers == []
    ->  Variables-Probability = []-0.0
    ;   member(Packed-Probability, Answers),
        unpack(Packed, Variables)
    ).

is_small(Compiled, Goal) :-
    plain_question(ask, Goal, user:true, Question, Rows),
    goal_scene(Compiled, Goal, Question, Rows, _, Tuples),
    get_dict(rules, Compiled, Table),
    most_exact_rules(Most),
    aggregate_all(count,
                  limit(Most, ( arg(_, Table, rule(instance(_, Scopes, Parts), _, _, _)),
                                within(Tuples, Scopes),
                                member(_, Parts)
                              )),
                  Count),
    Count < Most.

places_left_out(Options, Places) :-
    findall(Place, member(without(Place), Options), Places).

exact_answers(Goal, Options, Answers) :-
    places_left_out(Options, Without),
    with_scene_rules(Goal, user:true, Without, Ruled),
    plain_question(ask, Goal, Ruled, Question, Rows),
    arg(1, Question, Plan),
    current_program(Program),
    plan_probabilities(Program, Plan, Rows, Ranked),
    bindings(Question, Rows, Ranked, Answers).

estimated_answers(estimate(_, Question, Rows, _, estimate(_, Converged, Weights)), Answers, Converged) :-
    arg(1, Question, Plan),
    plan_probabilities_under(Plan, Weights, Ranked),
    bindings(Question, Rows, Ranked, Answers).

bindings(question(_, Shaped, _), Rows, Ranked, Answers) :-
    filled(Rows, Shaped, Table),
    findall(Packed-Probability, ( member(Number-Probability, Ranked), arg(Number, Table, Packed) ), Answers).

%!  with_estimate(+Goal, +Options:list, -Estimate, :Use) is semidet.
%
%   Estimate is `estimate(Compiled, Question, Rows, Groundings, estimate(Handle, Converged, PlanWeights))`, and lasts
%   while Use runs.

with_estimate(Goal, Options, estimate(Compiled, Question, Rows, Groundings, Result), Use) :-
    scene_rules(Compiled),
    rule_set(Compiled, Rules),
    plain_question(ask, Goal, user:true, Question, Rows),
    goal_scene(Compiled, Goal, Question, Rows, Atoms, Tuples),
    scene_groundings(Compiled, Tuples, Groundings),
    option(iterations(Iterations), Options, 1000),
    places_left_out(Options, Places),
    get_dict(weights, Compiled, Weights),
    findall(Number, ( member(Place, Places), arg(Index, Weights, weight(rule(_, _, _, Place), _, _, _, _)), Number is Index - 1 ),
            Without),
    arg(1, Question, Plan),
    current_program(Program),
    Result = estimate(Handle, _, _),
    setup_call_cleanup(estimate_new(Program, Rules, Plan-scene(Atoms, Groundings), settings(Iterations, Without), Result),
                       once(Use),
                       release(Handle)).

rule_set(Compiled, Handle) :-
    remembered(Compiled, rule_set, checked_rule_set(Compiled), Handle).

checked_rule_set(Compiled, Handle) :-
    get_dict(rules, Compiled, Table),
    findall(Instance-Where, arg(_, Table, rule(Instance, _, _, Where)), Uses),
    require_taught(Uses),
    new_rule_set(Compiled, Handle).
