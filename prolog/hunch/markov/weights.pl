:- module(hunch_markov_weights,
          [ annotation_weight/4,        % +Annotation, -Learnable, -Expression, -Key
            evaluated_weight/3,         % +Expression, +Where, -Weight
            rule_text/2,                % +Rule, -Text
            weight_probabilities/3,     % +Weighted, +Where, -Probabilities
            learned_weights/2,          % +Rule, -Pairs
            store_weights/2,            % +Rule, +Pairs
            learnable_rules/1,          % -Rules
            replace_weights/1,          % +Weights
            current_weight/3,           % -Rule, ?Formula, -Weight
            print_rules/0,
            print_rule/2,               % +Annotation, +Formula
            forget_weights/1            % +Program
          ]).

/** <module> The weights of rules, as written and as learned

A key is the list of constants that tells one weight of a rule from another. Model files know both rules and keys by
their text.
*/

:- use_module('../core', [current_program/1]).
:- use_module('../markov', [program_declarations/1]).
:- use_module(formula, [op(_, _, _)]).
:- use_module(messages, [raise/2]).
:- autoload(library(lists), [member/2]).

:- dynamic learned/4.                   % Text, Program, Key, Weight

%!  annotation_weight(+Annotation, -Learnable:boolean, -Expression, -Key:list) is semidet.
%
%   Fails for a hard rule.

annotation_weight(weight(Weight), Learnable, Expression, Key) :-
    (   compound(Weight),
        compound_name_arguments(Weight, t, [Initial|Key])
    ->  Learnable = true,
        ( var(Initial) -> Expression = 0 ; Expression = Initial )
    ;   Learnable-Expression = false-Weight,
        term_variables(Weight, Key)
    ).

%!  evaluated_weight(+Expression, +Where, -Weight:float) is det.

evaluated_weight(Expression, Where, Weight) :-
    (   catch(Value is float(Expression), error(_, _), fail),
        abs(Value) =< 1.0e6
    ->  Weight = Value
    ;   raise(bad_clause('a weight must be a number from -1e6 to 1e6', Expression), Where)
    ).

%!  weight_probabilities(+Weighted, +Where, -Probabilities:list(float)) is det.
%
%   For a coin whose log odds are the present weight of `weighted(Text, Key, Expression)`.

weight_probabilities(weighted(Text, Key, Expression), Where, [Heads, Tails]) :-
    current_program(Program),
    ( learned(Text, Program, Key, Learned) -> Weight = Learned ; evaluated_weight(Expression, Where, Weight) ),
    Tails is 1 / (1 + exp(max(-600, min(Weight, 600)))),
    Heads is 1 / (1 + exp(max(-600, min(-Weight, 600)))).

%!  rule_text(+Rule, -Text:atom) is det.

rule_text(rule(_, Annotation, Formula, _), Text) :-
    copy_term(Annotation-Formula, Left-Right),
    numbervars(Left-Right, 0, _),
    Options = [quoted(true), numbervars(true), ignore_ops(true)],
    format(atom(Text), '~W::~W', [Left, Options, Right, Options]).

%!  learned_weights(+Rule, -Pairs:list(pair)) is det.
%!  store_weights(+Rule, +Pairs:list(pair)) is det.
%
%   Pairs has `Key-Weight`.

learned_weights(Rule, Pairs) :-
    rule_text(Rule, Text),
    current_program(Program),
    findall(Key-Weight, learned(Text, Program, Key, Weight), Pairs).

store_weights(Rule, Pairs) :-
    rule_text(Rule, Text),
    current_program(Program),
    retractall(learned(Text, Program, _, _)),
    forall(member(Key-Weight, Pairs), assertz(learned(Text, Program, Key, Weight))).

%!  forget_weights(+Program) is det.

forget_weights(Program) :-
    retractall(learned(_, Program, _, _)).

program_rule(Rule) :-
    program_declarations(Declarations),
    Rule = rule(_, _, _, _),
    member(Rule, Declarations).

%!  learnable_rules(-Rules:list(pair)) is det.
%
%   `Text-[KeyText-Weight, ...]` for each learnable rule of the program.

learnable_rules(Rules) :-
    findall(Text-Instances,
            ( program_rule(Rule),
              arg(2, Rule, Annotation),
              annotation_weight(Annotation, true, _, _),
              rule_text(Rule, Text),
              learned_weights(Rule, Pairs),
              findall(Name-Weight, ( member(Key-Weight, Pairs), format(atom(Name), '~k', [Key]) ), Instances)
            ),
            Rules).

%!  replace_weights(+Weights:list) is det.
%
%   Weights has weight(Text, KeyText, Weight).

replace_weights(Weights) :-
    current_program(Program),
    findall(learned(Text, Program, Key, Weight),
            ( member(weight(Text, Name, Weight), Weights), term_to_atom(Key, Name) ),
            Facts),
    forget_weights(Program),
    forall(member(Fact, Facts), assertz(Fact)).

%!  current_weight(-Rule, ?Formula, -Weight:float) is nondet.

current_weight(Rule, Formula, Weight) :-
    program_rule(Rule),
    Rule = rule(_, Annotation, Own, Where),
    annotation_weight(Annotation, _, Expression, Key),
    learned_weights(Rule, Pairs),
    (   Pairs \== []
    ->  member(Key-Weight, Pairs)
    ;   Key == [],
        evaluated_weight(Expression, Where, Weight)
    ),
    Formula = Own.

%!  print_rules is det.

print_rules :-
    forall(( program_rule(Rule), present_rule(Rule, Annotation, Formula) ), print_rule(Annotation, Formula)).

% Constants that were never seen keep the initial weight, so those that were get a rule for the difference.
present_rule(Rule, Present, Formula) :-
    Rule = rule(_, Annotation, Formula, Where),
    (   annotation_weight(Annotation, true, Expression, Key),
        learned_weights(Rule, Pairs),
        Pairs \== []
    ->  ( Key == [] -> Shared = 0.0 ; evaluated_weight(Expression, Where, Shared) ),
        (   Shared =\= 0,
            Weight = Shared
        ;   member(Key-Learned, Pairs),
            Weight is Learned - Shared
        ),
        Present = weight(Weight)
    ;   Present = Annotation
    ).

%!  print_rule(+Annotation, +Formula) is det.

print_rule(Annotation, Formula) :-
    \+ \+ ( numbervars(Annotation-Formula, 0, _, [singletons(true)]),
            Options = [quoted(true), numbervars(true), spacing(next_argument), module(hunch_markov_weights)],
            format('~W :: ', [Annotation, Options]),
            (   Formula = (Body ==> Head)
            ->  format('~W ==> ', [Body, [priority(1100)|Options]])
            ;   Head = Formula
            ),
            write_term(Head, [priority(1180), fullstop(true), nl(true)|Options])
          ).
