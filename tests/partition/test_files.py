from decimal import Decimal

import pytest

from reducer.errors import InputError
from reducer.partition import Instance, format_instances, read_instances, write_instances

NO = (13, [4, 4, 4, 4, 4, 6])
SIZES = "4\n4\n4\n4\n4\n6\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="in.txt", format=None):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_instances(tmp_path / name, format=format))

    return read


def summary(items):
    return [str(item) if isinstance(item, InputError) else (item.target, sorted(item.numbers)) for item in items]


SAVED = [
    "13: 4 4 4 4 4 6",
    "4 4 4 4 4 6\n",
    "13:4,4,4,4,4,6",
    "13: [4, 4, 4, 4, 4, 6]  # the smallest NO",
    "T = 13: (4; 4; 4; 4; 4; 6)",
    "[4, 4, 4, 4, 4, 6]",
    "{4, 4, 4, 4, 4, 6}",
    "13.0:\t4.0\t4\t4\t4\t4\t6.00\t\t",
    "13,4,4,4,4,4,6,,\n,,,,\n",
    "smallest no;13;4;4;4;4;4;6",
    "3-Partition instances\n\n13: 4 4 4 4 4 6",
    '{"target": "13", "numbers": ["4", 4.0, 4, 4, 4, "6.0"], "other": 1}',
    '[\n {"Target": 13,\n  "Numbers": "4 4 4 4 4 6"}\n]',
    "[\n4, 4, 4,\n4, 4, 6\n]",
    "name,target,numbers\nx,13,4 4 4 4 4 6\n",
    'NAME;Target;Numbers;;\nx;13;"[4, 4, 4, 4, 4, 6]";;\n',
    'My data, 2nd try\nnumbers,notes,target\n"4,4,4,4,4,6","two\nlines",13\n',
    "name,target,numbers,expected\nx,13,4,4,4,4,4,6,NO\n",
    "T\ta1\ta2\ta3\ta4\ta5\ta6\ta7\n13\t4\t4\t4\t4\t4\t6\t\n",
    "target,1,2,3,4,5,6\n13,4,4,4,4,4,6",
    "target numbers\n13 4 4 4 4 4 6",
    "t,13,4,4,4,4,4,6",
    "Size\n" + SIZES,
    "name,capacity,size,demand\nx,13,4,5\n,,6,1\n",
    "ID,X,COPIES\n1,4,5\n2,6,1\n",
    "ID,X,COPIES\n1,4,5\n2,6,1\nTotal,10,6\n",
    "ID,size,quantity\n1,4,3\n2,4,2\n3,6,1\n",
    "Item;Length (mm);Qty\n0;4;5\n1;6;1\n",
    "item size count\n1 4 5\n2 6 1\n",
    "name,weight,bound\n" + "".join(f"{name},{size},13\n" for name, size in zip("abcdef", NO[1], strict=True)),
    "instance,id,size\n" + "".join(f"one,{row},{size}\n" for row, size in enumerate(NO[1])),
    "name,count,length,numbers\nx,6,6,4 4 4 4 4 6\n",
    "a,b,c,d,e,f\n4,4,4,4,4,6\n",
    '{"sizes": [4, 4, 4, 4, 4, 6], "bound": 13}',
    '{"ID": 7, "size": 6, "count": 6, "Items": [4, 4, 4, 4, 4, 6], "Bin capacity": 13}',
    '{"weights": [4, 6], "demands": [5, 1], "T": 13}',
    SIZES,
    "6\n13\n" + SIZES,
    "A title\n6,,\n13,,\n4 4 4\n4 4 6\n",
    "6\n13\n4 4\n4 4\n4 6\n",
    "2\n13\n6\t1\n4\t5\n",
    "2\n13\n6,1\n4,5\n",
    "1\n t6_00 \n 13.0 6 2\n" + SIZES,
    "1\n7\n13 6 2\n" + SIZES,
]


@pytest.mark.parametrize("text", SAVED)
def test_files_as_people_save_them(read, text):
    windows = "\ufeff# a comment\r\n\r\n" + text.replace("\n", "\r\n") + "\r\n\r\n"
    assert summary(read(text)) == summary(read(windows)) == summary(read(text, "in.csv")) == [NO]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "in.txt: the file is empty"),
        ("name,target,numbers\n", "in.txt: the file holds no instance"),
        ("hello", "line 1: the count of numbers is 1"),
        ("\n13: 4 4 4 4 4", "line 2: the count of numbers is 5"),
        ("14: 4 4 4 4 4 6", "line 1: the numbers sum to 26"),
        ("13: 4 4 x 4 4 6", "line 1: 'x' is not a number"),
        ("T=14, 4 4 4 4 4 6", "line 1: the count"),
        ("4,4,5,#N/A,4,5", "'#N/A' is not a number"),
        ("100: 26,5 36,5 37,0", "line 1: '26,5' may hold a decimal comma"),
        ("10000: 2,650 3,650 3,700", "thousands separator"),
        ("target;a1;a2;a3\n100;26,5;36,5;37", "line 2: '26,5' may hold a decimal comma"),
        ("size\n26,5\n", "decimal comma"),
        ('{"numbers": ["26,5", 36.5, 37]}', "decimal comma"),
        ("3\n100\n26,5\n36,5\n37\n", "line 3: '26,5' may hold a decimal comma"),
        ("3\n6.6\n2,2\n2,2\n2,2\n", "decimal comma"),
        ("3\n30\n9,5\n9,5\n11,0\n", "decimal comma"),
        ('\n\n{"numbers": [4, 4,', "line 3, column 19: broken JSON"),
        ('{"target": 13}', 'needs "numbers"'),
        ('{"numbers": [4, 4, 5], "expected": "maybe"}', "must be yes or no"),
        ('name,numbers\n"x,4 4 5\ny,4 4 5\n', "line 2: a quote is opened and never closed"),
        ("target,size\n13,4\n14,4\n13,5", "line 3: the target is 14"),
        ("capacity,T,numbers\n13,13,4 4 5", "could be the target"),
        ("Nr,Laenge,Anzahl\n7,260,2\n", "line 1: the headings do not say"),
        ("Nr Laenge Anzahl\n1 260 2\n2 330 2\n", "line 1: the headings do not say"),
        ("ID,X,Y,COPIES\n1,2,3,4\n", "line 1: the headings do not say"),
        ("id,size,copies\n1,4 mm,2\n2,5,3\n", "line 2: this table has one number to a row, but this row has 2"),
        ("id,size,copies\n1,4,2\n2,,1\n", "line 3: this table has one number to a row, but this row has 0"),
        ("id,weight,value\n1,4,5\n", "both 'weight' and 'value' could be the numbers"),
        ('{"sizes": [4, 4, 5], "bound": 14}', "the numbers sum to 13"),
        ('{"sizes": [4, 4, 5], "values": [1, 1, 1]}', "could be the numbers"),
        ('{"sizes": [4, 5], "copies": [2]}', "one for each"),
        ("7\n13\n" + SIZES, "line 1: read as BPPLIB, the count is 7, but 6 sizes follow"),
        ("6\n14\n" + SIZES, "not 3-Partition: the numbers sum to 26"),
        ("4\n10\n7\n3\n5\n5\n", "not 3-Partition: the count of numbers is 4"),
        ("6\n13\n4\n4\nfour\n4\n4\n6", "line 5: 'four' is not a number"),
        ("1\n12\n4 999999999999\n", "line 3: more than 300,000 numbers"),
        ("1\nname\n13 9 3\n" + SIZES, "line 2: the item count is 9, but the sizes end after 6"),
        ("4 " * 400_000, "line 1: more than 300,000 numbers"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_place_and_cause(read, text, message):
    (error,) = read(text)
    assert isinstance(error, InputError)
    assert message in str(error)
    assert "in.txt" in str(error)
    assert "\n" not in str(error)


def test_a_file_that_fits_two_formats_asks(read):
    both = "6\n30\n8,1\n9,3\n9,3\n10,7\n10,8\n11,8\n"  # six sizes that sum to 60, or thirty that sum to 300
    assert "fits two formats" in str(*read(both))
    assert "fits two formats" in str(*read("4\n6\n4\n4\n4\n4\n"))  # four items in bins of 6, or the smallest NO
    assert read(both, format="cutting-stock")[0].s == 10
    assert "decimal comma" in str(*read(both, format="bpplib"))


@pytest.mark.parametrize(
    "text",
    [
        "13: 4 4 4 4 4 6\nrubbish\n13: 4 4 4 4 4 6",
        "4 4 4 4 4 6\n13\n4 4 4 4 4 6",
        "target,numbers\n13,4 4 4 4 4 6\n13,4 4\ntarget,numbers\n13,4 4 4 4 4 6",
        '{"numbers": [4, 4, 4, 4, 4, 6]}\n{"numbers": \n{"numbers": [4, 4, 4, 4, 4, 6]}',
        f"3\na\n13 6 2\n{SIZES}b\n13 3 1\n4\n4x\n5\nc\n13 6 2\n{SIZES}",
        f"3\na\n13 6 2\n{SIZES}b\n10 2 1\n7\n3\nc\n13 6 2\n{SIZES}",
    ],
)
def test_a_bad_row_costs_only_itself(read, text):
    first, bad, last = summary(read(text))
    assert first == last == NO
    assert ", line " in bad


@pytest.mark.parametrize("layout", ["[\nR,\nR\n]", "[R,\n R]", "[R, R]", "R\nR"])
@pytest.mark.parametrize("name", ["in.json", "in.jsonl"])
def test_json_is_read_by_its_layout_whatever_its_name(read, layout, name):
    assert summary(read(layout.replace("R", '{"numbers": [4, 4, 4, 4, 4, 6]}'), name)) == [NO, NO]
    assert summary(read('{\n"numbers": [4, 4, 4, 4, 4, 6]\n}', name)) == [NO]


def test_nothing_that_could_be_a_row_is_skipped_in_silence(read, caplog):
    assert summary(read("Run of 2024\nname,numbers\n#1,4 4 5\nx,4 4 4 4 4 6\n")) == [NO]
    assert ["line 1: skipped as a title" in caplog.text, "line 3: skipped as a comment" in caplog.text] == [True, True]
    assert "the count is 2, but 1 instances follow" in str(read(f"2\na\n13 6 2\n{SIZES}")[-1])


def test_or_library_decimals_are_exact_and_names_are_kept(read):
    (instance,) = read("1\n t3_00 \n 100.0 3 1\n36.6\n26.8\n36.6\n")
    assert (instance.name, instance.numbers) == ("t3_00", (Decimal("36.6"), Decimal("26.8"), Decimal("36.6")))


def test_a_folder_means_the_instance_files_directly_in_it(tmp_path):
    assert "holds no instance file" in str(*read_instances(tmp_path))
    assert "no such file" in str(*read_instances(tmp_path / "gone.txt"))
    (tmp_path / "deeper").mkdir()
    for name in ("b.TXT", "a.csv", "README.md", "._a.csv", "deeper/c.txt"):
        (tmp_path / name).write_text("4 4 5")
    assert [each.name for each in read_instances(tmp_path)] == [f"{tmp_path / n}, line 1" for n in ("a.csv", "b.TXT")]


@pytest.mark.parametrize("format", ["json", "text", "csv", "bpplib", "cutting-stock"])
def test_what_is_written_reads_back(tmp_path, format):
    names = ["../up", "Same", "same", "=1+1", '#a, "b"\nc']
    paths = write_instances([Instance(NO[1], 13, name, "no") for name in names], tmp_path, format)
    assert {path.parent for path in paths} == {tmp_path}
    assert len({path.name.lower() for path in paths}) == len(names)
    back = [instance for path in paths for instance in read_instances(path)]
    assert summary(back) == [NO] * len(names)
    if format in ("json", "csv"):
        assert [(instance.name, instance.expected) for instance in back] == [(name, "no") for name in names]


def test_writers_keep_decimals_exact_and_names_inert():
    instance = Instance(["0.1", "0.1", "0.10000000000000000000001"], name="=cmd()")
    assert "0.10000000000000000000001]" in "".join(format_instances([instance]))
    assert "\n'=cmd()," in "".join(format_instances([instance], "csv"))
    assert "".join(format_instances([Instance(["2.5", 3, 3])], "bpplib")) == "3\n85\n25\n30\n30\n"
    with pytest.raises(InputError, match="holds one instance"):
        next(format_instances([instance] * 2, "bpplib"))


def test_what_may_have_mattered_is_not_ignored_in_silence(read, caplog):
    assert (
        summary(read("size,stock\n4,2\n4,1\n5,1\n") + read('{"numbers": [4, 4, 5], "expeted": "no"}'))
        == [(13, [4, 4, 5])] * 2
    )
    assert ["'stock' is ignored" in caplog.text, 'did you mean "expected"' in caplog.text] == [True, True]


@pytest.mark.parametrize("title", ["x,y,z", "name,part 1,part 2,part 3", "My small instances"])
def test_a_title_over_rows_that_are_instances(read, title):
    rows = "a,4,4,5\nb,4,4,4" if "name" in title else "4,4,5\n4,4,4"
    assert summary(read(f"{title}\n{rows}")) == [(13, [4, 4, 5]), (12, [4, 4, 4])]
