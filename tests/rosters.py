"""The same two invented students, as each LMS exports them."""

EXPORTS = {
    "canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (88),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Quill, Ada",501,00123,aquill,Vision A,EX,N/A
"Fenn, Bo",502,00124,bfenn,Vision B,7.00,70
"Student, Test",999,,0a1b2c3d4e5f,Vision A,,
""",
    "moodle": """\
First name,Surname,ID number,Institution,Department,Email address,Course total (Real)
Ada,Quill,00123,,,ada@example.org,-
Bo,Fenn,,,,bo@example.org,7.00
""",
    "blackboard": """\
"Last Name","First Name","Username","Student ID","Last Access","Availability","X [Total Pts: 9] |66"
"Quill","Ada","aquill","00123","2027-01-02 10:00:00","Yes",""
"Fenn","Bo","bfenn","","","No","7"
"Oak_PreviewUser","Ida","ioak_previewuser","","","Yes",""
""",
    "brightspace": """\
OrgDefinedId,Username,Last Name,First Name,X Points Grade <Numeric>,End-of-Line Indicator
#00123,#aquill,Quill,Ada,,#
#00124,#bfenn,Fenn,Bo,7,#
""",
}
