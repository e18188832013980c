% What the interfaces benchmark times in Prolog. The programs are those of workloads.py.

:- use_module(library(http/json)).

%!  case(?Predicates, ?Unit, ?Program, ?Large, ?Size, ?Prepare, ?Timed) is nondet.
%
%   Timed calls Predicates on a Program of so many units. It is run at a small Size, at Large, and at ten times that.
%   Loading the program and Prepare are not timed.

case([(::)/2], 'clauses loaded', road, 1500, _, true, load).
case([(::)/2], 'clauses asserted', plain, 3000, _, true, forall(stock(Item, _, _), may_sell(Item))).
case([dataset/2], 'pairs of pictures', sums, 3000, _, picture_file(File), dataset(copy, idx(File))).
case([dataset/3], 'rows from Prolog', points, 30_000, N, true,
     dataset(made, rows([[I, 1], [2, 3]], between(1, N, I)), [shift(1)])).
case([dataset/2], 'picture files', photos, 500, _, photo_folder(Folder),
     ( dataset(copy, images(Folder)), forall(row_file(copy(I), _), value(copy(I), _)) )).
case([dataset/2], 'lines of a table', table, 50_000, _, table_file(File), dataset(stock, csv(File, [shelf, price]))).
case([csv_facts/2], lines, table, 20_000, _, table_file(File), csv_facts(stock(item, shelf, price), File)).
case([csv_facts/3], lines, table, 20_000, _, table_file(File), csv_facts(stock(text(1), [2, 3]), File, [header(true)])).
case([row_file/2], 'names looked up', photos, 500, N, true,
     forall(( between(1, N, I), J is I - 1, atom_concat(photo, J, Name) ), row_file(_, Name))).
case([row_folder/2], 'picture files', photos, 500, _, true, forall(row_folder(_, _), true)).
case([dataset_size/2], calls, points, 100_000, N, true, forall(between(1, N, _), dataset_size(point, _))).
case([value/2], 'pairs of pictures', sums, 1000, _, true, forall(pair(X, Y, _), ( value(X, _), value(Y, _) ))).
case([network/2], 'weights made', wide, 1_000_000, _, true, kind(img(0), _)).
case([network/3], weights, wide, 1_000_000, N, ( train_wide(File), save_weights(wide_net, File) ),
     ( wide_layers(N, Layers), network(wide_net, Layers, [weights(File), frozen(true)]), kind(img(0), _) )).
case([network/2], networks, points, 300, N, true,
     forall(between(1, N, I), ( atom_concat(net, I, Name), network(Name, lenet(10)) ))).

case([prob/2], examples, sums, 2000, _, true, forall(pair(X, Y, Sum), prob(addition(X, Y, Sum), _))).
case([prob/2], facts, road, 1000, _, true, prob(reach(0), _)).
case([prob/2], rules, machine, 500, _, true, prob(works_1, _)).
case([prob/2], 'answers under evidence', clinic, 300, _, true, forall(prob(ill(_), _), true)).
case([prob/2], 'observations, for 10 calls', clinic, 100, _, true, forall(between(0, 9, P), prob(ill(P), _))).
case([prob/2], 'facts, of which one is read', coins, 3000, _, true, prob(heads(0), _)).
case([prob/2], 'calls between asserts', coins, 200, N, true,
     forall(between(1, N, I), ( may_sell(I), prob(sold(I), _) ))).
case([prob/3], facts, road, 1000, _, true, prob(reach(0), reach(1), _)).
case([abduce/3], examples, sums, 1500, _, true, forall(pair(X, Y, Sum), once(abduce(addition(X, Y, Sum), _, _)))).
case([abduce/3], facts, road, 1000, _, true, forall(limit(10, abduce(reach(0), _, _)), true)).
case([bounds/3], rules, machine, 500, _, true, bounds(works_1, _, _)).
case([bounds/4], facts, road, 1000, _, true, bounds(reach(0), _, _, [gap(1.0e-6), time_limit(60)])).

case([why/1], examples, sums, 50, _, true, forall(pair(X, Y, Sum), why(addition(X, Y, Sum)))).
case([why/1], rules, machine, 200, _, true, why(works_1)).
case([why/2], facts, road, 300, _, true, why(reach(0), _)).
case([why/2], 'weighted rules', traits, 200, N, Last is N - 1, why(spam(Last), _)).
case([why_not/1], examples, sums, 500, _, true, forall(pair(X, Y, Sum), why_not(addition(X, Y, Sum)))).
case([why_not/2], facts, road, 1000, _, true, why_not(reach(0), _)).
case([what_if/2], examples, sums, 200, _, true,
     forall(pair(X, Y, _), what_if(digit(X, 3), once(prob(addition(X, Y, _), _))))).
case([what_if/2], 'fixed facts', road, 600, N,
     findall(link(I, J), ( between(3, N, K), I is K // 2 - 1, J is I + 1 ), Links),
     what_if(Links, prob(reach(0), _))).
case([save_explanation/2], rules, machine, 100, _, beside(html, File), save_explanation(works_1, File)).

case([train/3], examples, sums, 2000, _, true, train(addition(X, Y, S), pair(X, Y, S), [epochs(1), progress(false)])).
case([train/3], 'learnable facts', coins, 400, N, true,
     train(heads(I), ( between(1, N, J), I is J - 1 ), [epochs(10), progress(false)])).
case([accuracy/4], examples, sums, 2000, _, true, accuracy(addition(X, Y, S), S, pair(X, Y, S), _)).
case([save_model/1], weights, wide, 1_000_000, _, train_wide(File), save_model(File)).
case([save_weights/2], weights, wide, 1_000_000, _, train_wide(File), save_weights(wide_net, File)).
case([load_model/1], weights, wide, 1_000_000, _, ( train_wide(File), save_model(File) ), load_model(File)).
case([save_model/1, load_model/1], 'learnable facts', coins, 400, N,
     ( beside(safetensors, File), train(heads(I), ( between(1, N, J), I is J - 1 ), [epochs(1), progress(false)]) ),
     ( save_model(File), load_model(File) )).

case([ground_kb/1], entries, plain, 20_000, _,
     forall(( stock(Item, _, _), atom_chars(Item, Word) ), assertz(word(Word))),
     ( ground_kb(word/1), distance(word, item1, _, 1) )).
case([ground_kb/2], entries, dictionary, 30_000, _, word_file(File), ground_kb(word/1, lines(File))).
case([ground_kb/3], entries, dictionary, 50_000, _, word_file(File), ground_kb(word/1, lines(File), [read_only(true)])).
case([ground_kb_property/2], entries, dictionary, 20_000, _, words,
     forall(between(1, 10_000, _), ground_kb_property(word, entries(_)))).
case([distance/4], entries, dictionary, 20_000, _, misspelt(200, Words), forall(member(W, Words), once(distance(word, W, _, _)))).
case([distance/4], 'entries, with as many changes', dictionary, 500, N, ( Count is N // 2, misspelt(Count, Words) ),
     forall(member(W, Words),
            ( assertz(word(W)), once(distance(word, W, _, 0)), once(retract(word(_))), once(distance(word, W, _, 0)) ))).
case([distance/5], entries, dictionary, 20_000, _, misspelt(200, Words),
     forall(member(W, Words), once(distance(word, W, _, _, [metric(hamming)])))).
case([ranked_entries/5], entries, dictionary, 20_000, _, ( misspelt(200, Words), maplist(scores(Labels), Words, Tables) ),
     forall(member(Rows, Tables), ranked_entries(word, Labels, Rows, 5, _))).
case([abduction_threshold/3], entries, dictionary, 2000, _, words, abduction_threshold(word, _, [trials(200)])).
case([abduced_accuracy/4], entries, dictionary, 5000, _, words, abduced_accuracy(word, 0.7, _, [])).

case([concepts/2], concepts, points, 1000, N, names(N, Names), concepts(side_net, Names)).
case([concepts/3], 'exclusive concepts', points, 1000, N, names(N, Names), concepts(side_net, one(Names), [])).
case([recognise/3], 'rules, for 200 inputs', animals, 50, _, teach_traits,
     forall(between(0, 199, I), once(recognise(point(I), _, _)))).
case([marginal/2], 'weighted rules', traits, 200, _, true, forall(marginal(spam(_), _), true)).
case([marginal/3], people, town, 2000, _, true, forall(marginal(_, _, [method(mean_field)]), true)).
case([marginal/3], 'calls, one for each person', town, 1000, _, true,
     forall(person(P), marginal(cancer(P), _, [method(mean_field)]))).
case([most_probable/2], people, town, 1000, _, true, most_probable(_, [method(annealing), iterations(100)])).
case([learn_weights/1], people, town, 2000, _, true, learn_weights([missing(false)])).
case([learn_weights/1], 'weighted rules', traits, 200, _, true, learn_weights([missing(false)])).
case([rule_weight/2], 'weighted rules', traits, 500, _, true, forall(rule_weight(_, _), true)).
case([list_rules/0], 'weighted rules', traits, 500, _, true, list_rules).

%!  list_cases is det.

list_cases :-
    findall(_{predicates: Names, unit: Unit, program: Program, large: Large},
            ( case(Predicates, Unit, Program, Large, _, _, _), maplist(term_to_atom, Predicates, Names) ),
            Cases),
    module_property(hunch, exports(Exports)),
    maplist(term_to_atom, Exports, Public),
    print_json(_{cases: Cases, public: Public}).

%!  time_case(+Number:integer, +Size:integer, +File) is semidet.

time_case(Number, Size, File) :-
    call_nth(case(_, _, _, _, Size, Prepare, Timed), Number),
    nb_setval(program, File),
    ( Timed == load -> true ; load ),
    once(Prepare),
    open_null_stream(Nowhere),
    set_output(Nowhere),
    garbage_collect,
    time_goal(Timed).

%!  time_goal(:Goal) is semidet.

time_goal(Goal) :-
    statistics(process_cputime, Start),
    once(Goal),
    statistics(process_cputime, End),
    Seconds is End - Start,
    print_json(_{seconds: Seconds}).

%!  memory_after(+Counts:list(integer), ?Number, :Query) is semidet.
%
%   Runs Query for each Number from 0 on, and gives the peak of resident memory after each of Counts.

memory_after(Counts, Number, Query) :-
    foldl(peak_after(Number, Query), Counts, Peaks, 0, _),
    print_json(_{megabytes: Peaks}).

peak_after(Number, Query, Count, Megabytes, First, Count) :-
    Last is Count - 1,
    forall(between(First, Last, Number), Query),
    read_file_to_string('/proc/self/status', Status, []),
    split_string(Status, "\n\t ", "\t ", Fields),
    once(nextto("VmHWM:", Kilobytes, Fields)),
    number_string(Amount, Kilobytes),
    Megabytes is Amount / 1024.0.

print_json(Object) :-
    json_write_dict(user_output, Object, [width(0)]),
    nl(user_output).

load :-
    nb_getval(program, File),
    consult(File).

beside(Extension, File) :-
    nb_getval(program, Program),
    file_name_extension(Base, _, Program),
    file_name_extension(Base, Extension, File).

may_sell(Item) :-
    assertz((0.5::sold(Item))).

train_wide(File) :-
    train(kind(img(0), cat), true, [epochs(1), progress(false)]),
    beside(safetensors, File).

wide_layers(Weights, layers([linear(Width), relu, linear(2)])) :-
    Width is max(1, Weights // 784).

names(Count, Indicators) :-
    findall(Name/1, ( between(1, Count, I), atom_concat(feature, I, Name) ), Indicators).

% Rules may name only concepts that some example has taught.
teach_traits :-
    train(Goal, ( between(0, 39, I), atom_concat(trait, I, Name), Goal =.. [Name, point(I)] ), [epochs(1), progress(false)]).

words :-
    word_file(File),
    ground_kb(word/1, lines(File)).

% The first entries, each with its second letter unreadable.
misspelt(Count, Words) :-
    words,
    findall([First, '?'|Rest], limit(Count, word([First, _|Rest])), Words).

% What a recogniser might say that is fairly sure of Word.
scores(Labels, Word, Rows) :-
    atom_chars(abcdefghijklmnopqrstuvwxyz, Labels),
    findall(Row,
            ( member(Letter, Word), findall(P, ( member(Label, Labels), ( Label == Letter -> P = 0.75 ; P = 0.01 ) ), Row) ),
            Rows).
